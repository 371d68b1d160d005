// A form marked data-kept holds what was chosen through Back and reload, in its own entry of the history.
// Browsers' own restoring is off: it would put the values into the fields that the page first had.
const form = () => document.querySelector("form[data-kept]");
const fields = () => [...form().elements].filter(({ name, type }) => name && type !== "file" && name !== "csrfmiddlewaretoken");
const isBox = ({ type }) => type === "checkbox" || type === "radio";
const keyOf = (field) => JSON.stringify([field.name, isBox(field) && field.value]);
const valueOf = (field) => (isBox(field) ? field.checked : field.value);

function keep() {
  // The address says which fields the server is to draw.
  const address = new URL(location.href);
  const method = form().elements.shown_method?.value;
  if (method) address.searchParams.set("method", method);
  address.searchParams.delete("preset");
  history.replaceState({ kept: Object.fromEntries(fields().map((field) => [keyOf(field), valueOf(field)])) }, "", address);
}

function restore(kept) {
  for (const field of fields()) {
    const value = kept[keyOf(field)];
    if (value === undefined || value === valueOf(field)) continue;
    field[isBox(field) ? "checked" : "value"] = value;
    for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  }
  keep();
}

// What is typed while the form is being drawn again, and so was not sent with it.
let meanwhile = {};

if (form()) {
  restore(history.state?.kept ?? {});
  document.addEventListener("input", ({ target }) => (meanwhile[keyOf(target)] = valueOf(target)));
  // Not at each key, since Safari limits how often the history may be written.
  let waiting;
  document.addEventListener("input", () => (clearTimeout(waiting), (waiting = setTimeout(keep, 300))));
  for (const event of ["change", "submit"]) document.addEventListener(event, keep);
  addEventListener("beforeunload", keep);
  document.addEventListener("htmx:beforeRequest", () => (meanwhile = {}));
  document.addEventListener("htmx:afterSwap", () => restore(meanwhile));
}
