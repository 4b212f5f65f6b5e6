// Draws a topology at the places that the server gives, and marks an answer on it.

import { element, label } from "./element.js";

export class Picture {
  /** What is drawn, by id: `{node, resource}`. */
  #drawn = new Map();
  #links = [];
  #root;

  constructor(root, onChoose) {
    this.#root = root;
    root.addEventListener("click", ({ target }) => target.matches(".port") && onChoose(target.dataset.id));
    root.addEventListener("keydown", moveFocus);
    root.addEventListener("focusin", ({ target }) => {
      // Each network is one stop for the Tab key, at the port that last had the focus.
      target.parentElement.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
      target.setAttribute("tabindex", 0);
    });
  }

  get(id) {
    return this.#drawn.get(id)?.resource;
  }

  draw({ width, height, networks, routers, links }) {
    const focused = document.activeElement?.dataset.id;
    this.#drawn.clear();
    const boxes = [...routers.map((it) => this.#router(it)), ...networks.map((it) => this.#network(it))];
    this.#links = links.map((link) => ({ ...link, node: this.#link(link) }));
    const lines = element("svg", { width, height, "aria-hidden": true }, ...this.#links.map((it) => it.node));
    const empty = element("p", { class: "hint" }, "This project has no networks yet.");
    Object.assign(this.#root.style, { width: `${width || 300}px`, height: `${height}px` });
    this.#root.replaceChildren(lines, ...(boxes.length ? boxes : [empty]));
    this.#drawn.get(focused)?.node.focus({ preventScroll: true });
  }

  /** Shows a port as the API has it, unless that needs a new drawing. Says whether it did. */
  update({ id, name, status, fixed_ips }) {
    const { node, resource } = this.#drawn.get(id) ?? {};
    if (resource?.addresses.join() !== fixed_ips.map((it) => it.ip_address).join()) return false;
    describe(node, Object.assign(resource, { name, status }));
    return true;
  }

  /** Marks the chosen ports, the path, and whatever blocks it. */
  mark(chosen, answer) {
    for (const node of this.#root.querySelectorAll('.on-path, .blocks, [aria-pressed="true"]')) {
      node.classList.remove("on-path", "blocks");
      if (node.matches(".port")) node.setAttribute("aria-pressed", false);
    }
    for (const id of chosen) this.#drawn.get(id)?.node.setAttribute("aria-pressed", true);
    const path = (answer?.path ?? []).map((hop) => hop.id).filter((id) => this.#drawn.has(id));
    for (const id of path) this.#drawn.get(id).node.classList.add("on-path");
    const steps = new Set(path.flatMap((id, at) => [id + path[at + 1], path[at + 1] + id]));
    for (const it of this.#links) it.node.classList.toggle("on-path", steps.has(it.router_id + it.network_id));
    // A group or a subnet is not drawn, so the last hop stands for it.
    const obstacle = answer?.blocked_by && [answer.blocked_by.id, path.at(-1)].find((id) => this.#drawn.has(id));
    this.#drawn.get(obstacle)?.node.classList.add("blocks");
  }

  /** Dims the ports that lack some text, and returns the first that has it. */
  find(text) {
    let first;
    for (const { node, resource: { id, name, addresses } } of this.#drawn.values()) {
      if (!addresses) continue;
      const matches = [name, id, ...addresses].some((it) => it.toLowerCase().includes(text.trim().toLowerCase()));
      node.classList.toggle("unmatched", !matches);
      if (matches) first ??= node;
    }
    return first;
  }

  #add(resource, node) {
    const { x, y, width, height } = resource.frame ?? {};
    if (resource.frame) {
      Object.assign(node.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    }
    node.dataset.id = resource.id;
    this.#drawn.set(resource.id, { node, resource });
    return node;
  }

  #router(router) {
    const kind = element("small", {}, router.admin_state_up ? "router" : "router, disabled");
    const node = element("div", { class: "router", title: router.name }, element("b", {}, label(router)), kind);
    return this.#add(router, node);
  }

  #network(network) {
    const about = [...network.prefixes, ...(network.external ? ["external"] : [])].join(", ");
    const title = `${label(network)}: ${about}`;
    const heading = element("div", { class: "heading", title }, element("b", {}, label(network)), element("small", {}, about));
    const ports = element("div", { class: network.labelled ? "ports labelled" : "ports" });
    network.ports.forEach((port, at) => {
      const button = element("button", { class: "port", tabindex: at ? -1 : 0, "aria-pressed": false });
      ports.append(this.#add(port, describe(button, port)));
    });
    const attributes = { class: network.external ? "network external" : "network", role: "group", "aria-label": title };
    return this.#add(network, element("div", attributes, heading, ports));
  }

  #link({ router_id, network_id, gateway }) {
    const [upper, lower] = [router_id, network_id].map((id) => this.get(id).frame).sort((a, b) => a.y - b.y);
    const [from, to] = [upper, lower].map(({ x, width }) => x + width / 2);
    const [top, bottom] = [upper.y + upper.height, lower.y];
    const middle = (top + bottom) / 2;
    const d = `M ${from} ${top} C ${from} ${middle} ${to} ${middle} ${to} ${bottom}`;
    return element("path", { class: gateway ? "link gateway" : "link", d });
  }
}

function describe(button, port) {
  button.textContent = label(port);
  button.dataset.status = port.status;
  button.title = [port.name, ...port.addresses, port.status].filter(Boolean).join(", ");
  button.setAttribute("aria-label", button.title);
  return button;
}

function moveFocus(event) {
  const ports = [...event.target.parentElement.children];
  const [at, row] = [ports.indexOf(event.target), ports.filter((it) => it.offsetTop === ports[0].offsetTop).length];
  const next = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - row, ArrowDown: at + row, Home: 0, End: ports.length - 1 };
  if (!(event.key in next)) return;
  event.preventDefault();
  ports[next[event.key]]?.focus();
}
