// The question of whether traffic gets through. An answer is shown only for the question as it now
// stands, and only while the server keeps giving it.

import * as api from "./api.js";
import { byId, fields } from "./element.js";
import { label } from "./names.js";
import { showAnswer, showNoAnswer } from "./panels.js";

/** Milliseconds from a keystroke to the question. */
const TYPING = 300;
const ENDS = ["source", "destination"];

export class Question {
  #picture;
  /** The id of what was chosen in the picture, for each end whose text has not been edited since. */
  #chosen = {};
  /** Counts the changes of the question, so that a late answer to an earlier one is dropped. */
  #version = 0;
  #timer;

  constructor(picture) {
    this.#picture = picture;
    for (const type of ["input", "change"]) {
      byId("question").addEventListener(type, ({ target }) => {
        // A text field has reported each of its changes as input already.
        if (type === "change" && !target.matches("select")) return;
        delete this.#chosen[target.name];
        this.#changed(TYPING);
      });
    }
    byId("question").addEventListener("submit", (event) => event.preventDefault());
    addEventListener("keydown", ({ key, target }) => key === "Escape" && !target.closest("#search") && this.clear());
  }

  /** Makes a resource of the picture the next end, or lets it go if it is an end already. */
  choose(resource) {
    const [elements, isFloating] = [byId("question").elements, resource.kind !== "port"];
    const own = ENDS.find((end) => this.#chosen[end] === resource.id);
    const free = isFloating ? "destination" : ENDS.find((end) => !elements[end].value);
    if (!own && !free) this.#set("destination");
    this.#set(own ?? free ?? "source", own ? undefined : resource);
    this.#changed(0);
  }

  clear() {
    ENDS.forEach((end) => this.#set(end));
    this.#changed(0);
  }

  /** Takes the answer away, because it may no longer hold. */
  withdraw(reason) {
    this.#version++;
    this.#picture.mark(Object.values(this.#chosen));
    showNoAnswer(this.#isComplete() ? reason : "");
  }

  async ask() {
    for (const end of ENDS.filter((it) => this.#chosen[it])) this.#set(end, this.#picture.get(this.#chosen[end]));
    if (!this.#isComplete()) return this.withdraw();
    const version = this.#version;
    try {
      const { protocol, port } = fields("question");
      const [source, destination] = ENDS.map((end) => this.#resolve(end));
      const answer = await api.reachability({ protocol, port: port || null, ...source.members, ...destination.members });
      if (version !== this.#version) return;
      this.#picture.mark([source.id, destination.id], answer);
      showAnswer(answer);
    } catch (error) {
      if (version === this.#version) this.withdraw(error.message);
    }
  }

  #isComplete() {
    return ENDS.every((end) => fields("question")[end].trim());
  }

  #set(end, resource) {
    const [input, text] = [byId("question").elements[end], resource ? label(resource) : ""];
    if (input.value !== text) input.value = text;
    this.#chosen[end] = resource?.id;
  }

  #changed(delay) {
    const elements = byId("question").elements;
    elements.port.disabled = elements.protocol.value === "icmp";
    this.withdraw("Asking…");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.ask(), delay);
  }

  /** The id of what an end stands for in the picture, and the members that it gives the question. */
  #resolve(end) {
    const text = fields("question")[end].trim();
    const has = (it) => [it.id, it.name, it.mac_address, ...it.addresses].some((key) => key && key.toLowerCase() === text.toLowerCase());
    const chosen = this.#picture.get(this.#chosen[end]);
    const found = chosen ? [chosen] : this.#picture.resources.filter((it) => !it.frame && has(it));
    if (found.length > 1) throw new Error(`${found.length} ports match “${text}”. Choose one in the picture.`);
    const [resource] = found;
    const isAddress = /^[\d.]+$|^[\da-f]*:[\da-f:.]+$/i.test(text);
    if (!resource && !isAddress) throw new Error(`No port is named “${text}”, and that is no address.`);
    if (resource?.kind === "port") {
      const address = !chosen && resource.addresses.includes(text.toLowerCase()) ? text : null;
      return { id: resource.id, members: { [`${end}_port_id`]: resource.id, [`${end}_ip`]: address } };
    }
    // What comes from a floating IP is sent by its port.
    if (resource?.port_ids.length === 1 && end === "source") return { id: resource.id, members: { source_port_id: resource.port_ids[0] } };
    return { id: resource?.id, members: { [`${end}_ip`]: resource?.address ?? text } };
  }
}
