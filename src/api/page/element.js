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

/** What to call a resource, which may have no name. */
export const label = (resource) => resource.name || resource.addresses?.[0] || resource.id.slice(0, 8);
