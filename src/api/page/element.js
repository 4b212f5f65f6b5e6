// The one way in which the page is built. Text becomes text nodes, so no name is read as markup.

export function element(tag, attributes = {}, ...children) {
  const node = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const byId = (id) => document.getElementById(id);

export const fields = (form) => Object.fromEntries(new FormData(byId(form)));

export function onSubmit(form, action) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action(fields(form));
  });
}

/** Shows or hides each element whose id is a key. */
export function show(parts) {
  for (const [id, isShown] of Object.entries(parts)) byId(id).hidden = !isShown;
}

/** Changes a live region only if its text differs, so that a screen reader does not repeat it. */
export function say(id, text, className = "") {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  byId(id).className = className;
}
