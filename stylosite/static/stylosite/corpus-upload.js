// Dropped files and folders, sent as one upload with a progress bar.
(() => {
  const form = document.querySelector("form.drop");
  if (!form) return;
  const status = form.querySelector("[data-progress]");
  const bar = status.querySelector("progress");
  const problem = form.querySelector("[role=alert]");
  const folder = form.querySelector("[data-folder]");

  function say(text) {
    problem.hidden = true;
    status.hidden = false;
    status.querySelector("[role=status]").textContent = text;
  }

  function fail(text) {
    status.hidden = true;
    Object.assign(problem, { hidden: false, textContent: text });
  }

  async function* walk(entry) {
    if (entry.name.startsWith(".")) return;
    if (entry.isFile) {
      yield [entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))];
      return;
    }
    // A folder gives its entries a hundred at a time.
    const reader = entry.createReader();
    for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
      for (const inner of some) yield* walk(inner);
    }
  }

  function send(files) {
    if (!files.length) return fail("There are no files in that.");
    const bytes = files.reduce((sum, [, file]) => sum + file.size, 0);
    if (files.length > form.dataset.mostFiles || bytes > form.dataset.mostBytes) return fail(form.dataset.tooMuch);
    // A file's name loses its folders on the way, so each goes under a number and the paths go apart.
    const body = new FormData(form);
    const paths = {};
    body.delete("uploads");
    files.forEach(([path, file], number) => {
      const name = `${number}${/\.zip$/i.test(path) ? ".zip" : ""}`;
      paths[name] = path;
      body.append("uploads", file, name);
    });
    body.set("paths", JSON.stringify(paths));

    const count = `${files.length.toLocaleString("en")} file${files.length > 1 ? "s" : ""}`;
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.upload.onload = () => (bar.removeAttribute("value"), say(`Storing ${count}…`));
    request.onloadend = () => {
      if (request.response?.url) return location.assign(request.response.url);
      fail(request.response?.problem ?? "The upload did not go through. Reload the page and try again.");
    };
    say(`Sending ${count}…`);
    request.send(body);
  }

  const sendChosen = (input) => status.hidden && send([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));

  folder.hidden = false;
  folder.addEventListener("change", ({ target }) => (sendChosen(target), (target.value = "")));
  form.addEventListener("submit", (event) => (event.preventDefault(), sendChosen(form.elements.uploads)));
  addEventListener("pageshow", () => (status.hidden = true));

  // The whole page takes the drop, or a near miss would open the file in the browser.
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => hasFiles(event) && (event.preventDefault(), form.classList.add("over")));
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    form.classList.remove("over");
    if (!status.hidden) return;
    // The items are gone once the event is over.
    const items = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    const files = [];
    say("Listing the files…");
    try {
      for (const [entry, file] of items) {
        if (entry?.isDirectory) for await (const found of walk(entry)) files.push(found);
        else if (file) files.push([file.name, file]);
      }
    } catch {
      return fail("The browser could not read one of those files. Pack them as a ZIP archive and drop that.");
    }
    send(files);
  });
})();
