// The table of texts, the reader and pasting. They work without this, only less handily.
(() => {
  const VALUES = {
    author: "Author's name",
    work: "Title of the work",
    language: "Code, such as en",
    field: "Value; empty removes it",
    pool: "Words a sample, such as 2000",
  };

  function setUpTable(form) {
    const { change, field, value, all } = form.elements;
    const boxes = [...form.querySelectorAll("[name=texts]")];
    const page = form.querySelector("[data-tick-page]");
    form.addEventListener("change", ({ target }) => {
      if (target === page || target === all) boxes.forEach((box) => (box.checked = target.checked));
      if (target === change) value.value = "";
      show();
    });
    function show() {
      const ticked = boxes.filter((box) => box.checked).length;
      page.checked = ticked === boxes.length;
      if (all && !page.checked) all.checked = false;
      const count = all?.checked ? Number(all.value) : ticked;
      form.querySelector("[data-ticked]").textContent = count ? `${count.toLocaleString("en")} ticked:` : "Tick texts, then:";
      field.hidden = change.value !== "field";
      value.hidden = !VALUES[change.value];
      value.placeholder = VALUES[change.value] ?? "";
    }
    show();
  }

  function showNotes(reader) {
    const note = Object.assign(document.createElement("div"), { className: "note", role: "tooltip", hidden: true });
    document.body.append(note);
    document.addEventListener("scroll", () => (note.hidden = true));
    document.addEventListener("mouseover", ({ target, buttons }) => {
      note.hidden = !target.dataset?.note || !reader.contains(target) || buttons > 0;
      if (note.hidden) return;
      note.textContent = target.dataset.note;
      const word = target.getBoundingClientRect();
      note.style.left = `${Math.max(0, Math.min(word.left, innerWidth - note.offsetWidth - 8))}px`;
      note.style.top = `${word.top - note.offsetHeight - 4}px`;
    });
  }

  function offerCuts(reader, form) {
    // The server counts code points, where a string's length counts UTF-16 units.
    function position(node, offset) {
      const before = new Range();
      before.selectNodeContents(reader);
      if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
      return Number(reader.dataset.start) + [...before.toString()].length;
    }
    document.addEventListener("selectionchange", () => {
      const selection = getSelection();
      if (form.contains(document.activeElement) && selection.isCollapsed) return;
      form.hidden = selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(reader);
      if (form.hidden) return;
      const range = selection.getRangeAt(0);
      form.elements.start.value = position(range.startContainer, range.startOffset);
      form.elements.end.value = position(range.endContainer, range.endOffset);
    });
    form.addEventListener("mousedown", (event) => event.preventDefault());
  }

  // The server would refuse it with a bare error page, and the text might be lost.
  function limitPasting(form) {
    const { text } = form.elements;
    text.addEventListener("input", () => {
      const size = new Blob([text.value.replaceAll("\n", "\r\n")]).size;
      text.setCustomValidity(size > 2_500_000 ? "This is too long to paste: save it as a file and upload that." : "");
    });
  }

  document.querySelectorAll("[data-paste]").forEach(limitPasting);
  const table = document.querySelector("[data-bulk][action]");
  const reader = document.getElementById("reader");
  const cutting = document.querySelector("[data-cut]");
  if (table) setUpTable(table);
  if (reader) showNotes(reader);
  if (reader && cutting) offerCuts(reader, cutting);
})();
