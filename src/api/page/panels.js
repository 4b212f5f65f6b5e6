// The column beside the picture.

import { byId, element, label } from "./element.js";

const MAX_AGENTS = 50;

export function showChoice(source, destination) {
  const about = (port) => (port ? [label(port), " ", element("small", {}, port.addresses.join(", "))] : ["…"]);
  byId("source").replaceChildren(...about(source));
  byId("destination").replaceChildren(...about(destination));
}

/** Takes an answer, an error, or nothing. */
export function showAnswer(answer) {
  if (!answer?.path) return byId("answer").replaceChildren(element("p", { class: "bad" }, answer?.message ?? ""));
  const { reachable, conclusive, path, blocked_by: obstacle } = answer;
  const verdict = reachable ? "Reachable" : conclusive ? "Blocked" : "Not known";
  const parts = [element("p", { class: `verdict ${reachable ? "good" : "bad"}` }, verdict)];
  if (obstacle) {
    const remedy = obstacle.remedy.split("`").map((text, at) => (at % 2 ? element("code", {}, text) : text));
    parts.push(element("p", {}, place(obstacle), ": ", obstacle.message), element("p", {}, ...remedy));
  }
  const hops = path.map((hop) => element("li", {}, place(hop), " ", hop.note));
  byId("answer").replaceChildren(...parts, element("ol", {}, ...hops));
}

function place(it) {
  const kind = it.type.replace("floatingip", "floating IP").replaceAll("_", " ");
  return element("b", {}, it.id ? `${kind} ${label(it)}` : "Something");
}

export function showOvn({ is_up, commits_behind, lag_seconds }) {
  const lag = commits_behind ? `${commits_behind} commits behind, for ${lag_seconds} s` : "Up to date";
  byId("ovn").textContent = is_up ? lag : `No server is writing to it. ${lag}`;
  byId("ovn").className = is_up && lag_seconds < 5 ? "good" : "bad";
}

/** The dead come first. */
export function showAgents(agents) {
  agents.sort((a, b) => a.alive - b.alive || a.host.localeCompare(b.host));
  const item = ({ host, agent_type, alive }) => {
    const state = element("span", { class: alive ? "good" : "bad" }, alive ? "alive" : "dead");
    return element("li", {}, host, " ", state, " ", element("small", {}, agent_type));
  };
  const more = agents.length > MAX_AGENTS ? [element("li", {}, `and ${agents.length - MAX_AGENTS} more`)] : [];
  byId("agents").replaceChildren(...agents.slice(0, MAX_AGENTS).map(item), ...more);
}
