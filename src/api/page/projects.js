// Lets an administrator choose a project by its name or its id.

import * as api from "./api.js";
import { byId, element, fields, onSubmit } from "./element.js";

/** Milliseconds from a keystroke to the look-up. */
const TYPING = 250;

/** Returns the one project that `text` stands for, or throws an error that says why there is none. */
export async function findProject(text) {
  const offered = await api.projects(text);
  const tests = [(it) => it.id === text, (it) => it.name === text, (it) => it.name.toLowerCase() === text.toLowerCase()];
  const found = tests.map((test) => offered.filter(test)).find((it) => it.length) ?? [];
  if (found.length === 1) return found[0];
  const list = (projects, describe) => projects.map(describe).join(", ");
  if (found.length) throw new Error(`Several projects are named “${text}”. Give one of these ids: ${list(found, (it) => `${it.id} (domain ${it.domain_id})`)}.`);
  const similar = offered.length ? ` These names are similar: ${list(offered.slice(0, 5), (it) => it.name)}.` : "";
  throw new Error(`There is no project “${text}”.${similar}`);
}

/** Offers projects as the user types, and calls `onChoose` with the text that is settled on. */
export function offerProjects(onChoose) {
  let timer;
  const offer = async () => {
    const projects = await api.projects(fields("scope").project.trim()).catch(() => []);
    if (!byId("scope").hidden) byId("projects").replaceChildren(...projects.map((it) => element("option", { value: it.name || it.id })));
  };
  byId("scope").addEventListener("input", ({ inputType }) => {
    clearTimeout(timer);
    // Browsers report a choice from the list in either of these ways.
    if ([undefined, "insertReplacementText"].includes(inputType)) byId("scope").requestSubmit();
    else timer = setTimeout(offer, TYPING);
  });
  onSubmit("scope", ({ project }) => onChoose(project.trim()));
}
