// Draws a topology at the places that the server gives, and marks an answer on it.

import { element } from "./element.js";
import { label, shorten } from "./names.js";

const [BOX_FONT, PORT_FONT] = ["bold 14px system-ui, sans-serif", "13px system-ui, sans-serif"];
/** The pixels of a box's width that its name cannot have, and those that a labelled port's name has. */
const [NETWORK_PADDING, ROUTER_PADDING, PORT_NAME] = [26, 42, 106];

export class Picture {
  /** What is drawn, by id: `{node, resource}`. A resource has a `kind`, and a port its `floating` addresses. */
  #drawn = new Map();
  #links = [];
  #root;
  /** The topology as text, without the ports' statuses. */
  #outline;

  constructor(root, onChoose) {
    this.#root = root;
    root.addEventListener("click", ({ target }) => target.matches(".port") && onChoose(this.get(target.dataset.id)));
    root.addEventListener("keydown", (event) => event.target.matches(".port") && moveFocus(event));
    root.addEventListener("focusin", ({ target }) => {
      if (!target.matches(".port")) return;
      // Each network is one stop for the Tab key, at the port that last had the focus.
      target.parentElement.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
      target.setAttribute("tabindex", 0);
    });
  }

  get(id) {
    return this.#drawn.get(id)?.resource;
  }

  get resources() {
    return [...this.#drawn.values()].map((it) => it.resource);
  }

  clear() {
    this.draw({ width: 0, height: 0, networks: [], routers: [], links: [] });
  }

  /** A change of status alone is made in place. Returns whether anything else has changed. */
  draw(topology) {
    const { width, height, networks, routers, links } = topology;
    const outline = JSON.stringify(topology, (key, value) => (key === "status" ? undefined : value));
    if (outline === this.#outline) {
      for (const { id, status } of networks.flatMap((it) => it.ports)) {
        const { node, resource } = this.#drawn.get(id);
        if (resource.status !== status) describe(node, Object.assign(resource, { status }));
      }
      return false;
    }
    this.#outline = outline;
    const focused = document.activeElement?.dataset.id;
    this.#drawn.clear();
    const boxes = [...this.#routers(routers), ...this.#networks(networks)];
    this.#links = links.map((link) => ({ ...link, node: line(link) }));
    const lines = element("svg", { width, height, "aria-hidden": true }, ...this.#links.map((it) => it.node));
    Object.assign(this.#root.style, { width: `${width}px`, height: `${height}px` });
    this.#root.replaceChildren(lines, ...boxes);
    this.#drawn.get(focused)?.node.focus({ preventScroll: true });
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
    const boxes = path.filter((id) => this.get(id).frame);
    const steps = new Set(boxes.flatMap((id, at) => [id + boxes[at + 1], boxes[at + 1] + id]));
    for (const { node } of this.#links.filter((it) => steps.has(it.router_id + it.network_id))) {
      node.classList.add("on-path");
      // Links share stretches, and the last is drawn on top.
      node.parentElement.append(node);
    }
    // A group or a subnet is not drawn, so the last hop stands for it.
    const obstacle = answer?.blocked_by && [answer.blocked_by.id, path.at(-1)].find((id) => this.#drawn.has(id));
    this.#drawn.get(obstacle)?.node.classList.add("blocks");
  }

  /** Dims the ports that are not among `ids`. With no ids, it dims none. */
  highlight(ids) {
    for (const [id, { node, resource }] of this.#drawn) {
      if (!resource.frame) node.classList.toggle("unmatched", Boolean(ids) && !ids.has(id));
    }
  }

  focus(id) {
    const { node } = this.#drawn.get(id);
    node.focus({ preventScroll: true });
    node.scrollIntoView({ block: "center", inline: "center" });
  }

  #add(resource, node) {
    if (resource.frame) {
      const { x, y, width, height } = resource.frame;
      Object.assign(node.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    }
    node.dataset.id = resource.id;
    this.#drawn.set(resource.id, { node, resource });
    return node;
  }

  #routers(routers) {
    const names = shortNames(routers, ROUTER_PADDING);
    return routers.map((router) => {
      const { admin_state_up, gateway_addresses: addresses, gateway_host: host } = router;
      const about = admin_state_up ? [addresses[0] ?? "router", ...(host ? [`on ${host}`] : [])].join(" ") : "disabled";
      const title = [`Router ${label(router)}`, ...addresses, host && `active on ${host}`].filter(Boolean).join(", ");
      const parts = [element("b", {}, names.get(label(router))), element("small", { class: admin_state_up ? "" : "bad" }, about)];
      return this.#add({ ...router, kind: "router", addresses }, element("div", { class: "router", title, tabindex: -1 }, ...parts));
    });
  }

  #networks(networks) {
    const names = shortNames(networks, NETWORK_PADDING);
    const leads = networks.flatMap((it) => it.floating_ips).flatMap((it) => it.port_ids.map((port) => [port, it.address]));
    const floating = Map.groupBy(leads, ([port]) => port);
    return networks.map((network) => {
      const members = [
        ...network.floating_ips.map((it) => ({ ...it, kind: "floating IP", addresses: [it.address], status: it.port_ids.length ? "USED" : "UNUSED" })),
        ...network.ports.map((it) => ({ ...it, kind: "port", floating: floating.get(it.id)?.map(([, address]) => address) })),
      ];
      const about = [...(network.external ? ["external"] : []), ...network.prefixes].join(", ");
      const title = `Network ${label(network)}: ${about}`;
      const heading = element("div", { class: "heading", title }, element("b", {}, names.get(label(network))), element("small", {}, about));
      const attributes = { class: network.external ? "network external" : "network", role: "group", "aria-label": title, tabindex: -1 };
      const box = element("div", attributes, heading, this.#members(members, network.labelled));
      return this.#add({ ...network, kind: "network", addresses: network.prefixes }, box);
    });
  }

  #members(members, areLabelled) {
    const names = areLabelled && shorten(members.map(label), PORT_NAME, PORT_FONT);
    const buttons = members.map((member, at) => {
      const classes = ["port", member.kind === "port" ? member.floating && "public" : "floating"].filter(Boolean).join(" ");
      const button = element("button", { class: classes, tabindex: at ? -1 : 0, "aria-pressed": false }, names ? names.get(label(member)) : "");
      return this.#add(member, describe(button, member));
    });
    return element("div", { class: areLabelled ? "ports labelled" : "ports" }, ...buttons);
  }
}

/** Maps the boxes' names to forms that fit. A name that several boxes have must fit the narrowest. */
function shortNames(boxes, padding) {
  const byWidth = Map.groupBy(boxes, (it) => it.frame.width);
  const forms = [...byWidth].flatMap(([width, alike]) => {
    const all = shorten(boxes.map(label), width - padding, BOX_FONT);
    return alike.map((it) => [label(it), all.get(label(it)), width]);
  });
  return new Map(forms.sort((a, b) => b[2] - a[2]));
}

function line({ points, gateway }) {
  return element("path", { class: gateway ? "link gateway" : "link", d: `M ${points.join(" L ")}` });
}

function describe(button, { kind, name, addresses, floating = [], status }) {
  const parts = kind === "port" ? [name, ...addresses, ...floating.map((it) => `floating IP ${it}`), status] : [`Floating IP ${addresses[0]}`, status.toLowerCase()];
  button.dataset.status = status;
  button.title = parts.filter(Boolean).join(", ");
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
