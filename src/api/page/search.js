// Finds what is drawn by its name, an address, its MAC address or its id.

import { byId, element, fields, onSubmit, say, show } from "./element.js";
import { label } from "./names.js";

const MAX_LISTED = 50;
const collator = new Intl.Collator(undefined, { numeric: true });

export class Search {
  #picture;
  #matches = [];

  constructor(picture) {
    this.#picture = picture;
    const [form, input] = [byId("search"), byId("search").elements.text];
    form.addEventListener("input", () => this.update());
    form.addEventListener("click", ({ target }) => this.#go(target.closest("[data-match]")?.dataset.match));
    form.addEventListener("keydown", (event) => {
      const stops = [input, ...form.querySelectorAll("[data-match]")];
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    });
    onSubmit("search", () => this.#go(this.#matches[0]?.id));
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target.matches("input, select")) return;
      event.preventDefault();
      input.select();
    });
  }

  update() {
    const text = fields("search").text.trim().toLowerCase();
    const ranked = text ? this.#picture.resources.map((it) => [rank(it, text), it]).filter(([place]) => place >= 0) : [];
    this.#matches = ranked.sort(([a, one], [b, other]) => a - b || collator.compare(label(one), label(other))).map(([, it]) => it);
    this.#picture.highlight(text ? new Set(this.#matches.map((it) => it.id)) : null);
    const count = this.#matches.length;
    say("count", `${count || "No"} ${count === 1 ? "match" : "matches"}${count > MAX_LISTED ? `; the first ${MAX_LISTED} are listed` : ""}`);
    byId("matches").replaceChildren(...this.#matches.slice(0, MAX_LISTED).map(item));
    show({ found: text });
  }

  #go(id) {
    if (id) this.#picture.focus(id);
  }
}

/** 0 for an exact match, 1 for a match at a start or an end, 2 for any other, and -1 for none. */
function rank({ name, id, mac_address, addresses, floating = [] }, text) {
  const keys = [name, id, mac_address, ...addresses].filter(Boolean).map((it) => it.toLowerCase());
  const tests = [(it) => it === text, (it) => it.startsWith(text) || it.endsWith(text), (it) => it.includes(text)];
  const place = tests.findIndex((test) => keys.some(test));
  return place < 0 && floating.includes(text) ? 1 : place;
}

function item(resource) {
  const about = [resource.kind, ...resource.addresses.filter((it) => it !== label(resource))].join(", ");
  const button = element("button", { type: "button", "data-match": resource.id }, element("b", {}, label(resource)), " ", element("small", {}, about));
  return element("li", {}, button);
}
