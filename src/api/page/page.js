// Logs in, keeps the picture current from the watch, and asks about the two chosen ports.

import * as api from "./api.js";
import { byId } from "./element.js";
import { showAgents, showAnswer, showChoice, showOvn } from "./panels.js";
import { Picture } from "./picture.js";

/** Milliseconds. Changes are gathered before they are drawn, so a burst costs few drawings. */
const [GATHER, RETRY, POLL] = [300, 2000, 3000];
const DRAWN = ["network", "subnet", "router", "port"];

const picture = new Picture(byId("picture"), choose);
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
const fields = (form) => Object.fromEntries(new FormData(byId(form)));
let chosen = [];
let questions = 0;
/** Ends all that is being done for the project on show. */
let following = new AbortController();

async function start() {
  try {
    const { project_id, ovn } = await api.session();
    const project = new URLSearchParams(location.search).get("project_id") ?? project_id;
    byId("scope").elements.project.value = project;
    show({ login: false, main: true, leave: api.hasToken(), scope: ovn, operator: ovn });
    following.abort();
    following = new AbortController();
    follow(project, ovn !== null, following.signal);
    if (ovn) pollOvn(following.signal);
  } catch (error) {
    if (error.status === 401) return showLogin(api.hasToken() ? error.message : "");
    byId("state").textContent = error.message;
    setTimeout(start, RETRY);
  }
}

function show(parts) {
  for (const [id, isShown] of Object.entries(parts)) byId(id).hidden = !isShown;
}

function showLogin(reason) {
  following.abort();
  api.logOut();
  chosen = [];
  for (const id of ["picture", "state", "agents"]) byId(id).replaceChildren();
  byId("refusal").textContent = reason;
  show({ login: true, main: false, leave: false, scope: false });
  byId("login").elements.user.focus();
}

/** Draws, and watches until the picture is out of date. A port's status changes in place. */
async function follow(project, isAdmin, ended) {
  while (!ended.aborted) {
    const stale = new AbortController();
    const signal = AbortSignal.any([ended, stale.signal]);
    let [redraw, recheck] = [];
    try {
      const topology = await api.topology(project, signal);
      picture.draw(topology);
      picture.find(fields("search").text);
      ask();
      if (isAdmin) showAgents(await api.agents());
      byId("state").textContent = "Live";
      for await (const { event, type, resource } of api.watch(topology.position, signal)) {
        // A router's gateway port belongs to no project.
        if (type !== "agent" && ![project, ""].includes(resource?.project_id) && !picture.get(resource?.id)) continue;
        const isShown = type === "port" && event === "updated" && picture.update(resource);
        if (type === "agent" || (!isShown && DRAWN.includes(type))) redraw ??= setTimeout(() => stale.abort(), GATHER);
        recheck ??= setTimeout(() => ((recheck = undefined), ask()), GATHER);
      }
      throw new Error("Reconnecting");
    } catch (error) {
      if (signal.aborted) continue;
      if (error.status === 401) return showLogin("The login has expired.");
      byId("state").textContent = error.message;
      await pause(RETRY);
    }
  }
}

async function pollOvn(ended) {
  while (!ended.aborted) {
    await api.session().then(({ ovn }) => showOvn(ovn)).catch(() => (byId("ovn").textContent = "Not known"));
    await pause(POLL);
  }
}

function choose(id) {
  chosen = chosen.includes(id) ? chosen.filter((it) => it !== id) : chosen.length < 2 ? [...chosen, id] : [id];
  picture.mark(chosen);
  ask();
}

async function ask() {
  chosen = chosen.filter((id) => picture.get(id));
  const [[source_port_id, destination_port_id], number] = [chosen, ++questions];
  showChoice(...chosen.map((id) => picture.get(id)));
  const question = { source_port_id, destination_port_id, ...fields("question") };
  const answer = destination_port_id && (await api.reachability(question).catch((error) => error));
  if (number !== questions) return;
  picture.mark(chosen, answer);
  showAnswer(answer);
}

function onSubmit(form, action) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action(fields(form));
  });
}

onSubmit("login", async (given) => {
  for (const secret of ["password", "token"]) byId("login").elements[secret].value = "";
  await api.logIn(given).then(start, (error) => showLogin(error.message));
});
onSubmit("scope", ({ project }) => {
  history.replaceState(null, "", `?${new URLSearchParams({ project_id: project.trim() })}`);
  start();
});
onSubmit("search", ({ text }) => picture.find(text)?.focus());
onSubmit("question", ask);
byId("search").addEventListener("input", () => picture.find(fields("search").text));
byId("question").addEventListener("change", ({ currentTarget: { elements } }) => {
  elements.port.disabled = elements.protocol.value === "icmp";
  ask();
});
byId("leave").addEventListener("click", () => showLogin(""));
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  chosen = [];
  ask();
});
start();
