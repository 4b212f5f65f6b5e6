// The column beside the picture.

import { byId, element, say } from "./element.js";
import { label } from "./names.js";

const MAX_AGENTS = 50;
/** Seconds. A lag up to this long is part of normal work. */
const USUAL_LAG = 4;

/** Replaces a panel's contents only if they differ, so that a selection of its text stays. */
function fill(id, ...children) {
  const next = element("div", {}, ...children);
  if (next.innerHTML !== byId(id).innerHTML) byId(id).replaceChildren(...next.childNodes);
}

export function showNoAnswer(reason) {
  fill("answer", ...(reason ? [element("p", { class: "faint" }, reason)] : []));
}

export function showAnswer(answer) {
  const { path, blocked_by: obstacle } = answer;
  const [title, className, caveat] = verdict(answer);
  const parts = [element("p", { class: `verdict ${className}` }, title), ...(caveat ? [element("p", {}, caveat)] : [])];
  if (obstacle) {
    const remedy = obstacle.remedy.split("`").map((text, at) => (at % 2 ? element("code", {}, text) : text));
    parts.push(element("p", {}, place(obstacle), ": ", obstacle.message), element("p", {}, ...remedy));
  }
  fill("answer", ...parts, element("ol", {}, ...path.map((hop) => element("li", {}, place(hop), " ", hop.note))));
}

function verdict({ reachable, conclusive, pending }) {
  const late = pending && "Changes are held up on their way to the hosts, so packets may fare otherwise for now.";
  if (!reachable) return [conclusive ? "Blocked" : "Not known", conclusive ? "bad" : "doubt", late];
  if (pending) return ["Allowed, but not confirmed", "doubt", late];
  if (conclusive) return ["Reachable", "good"];
  return ["Nothing in sight blocks it", "", "The rest of the way is outside the cloud, or another project's."];
}

function place(it) {
  const kind = it.type.replace("floatingip", "floating IP").replaceAll("_", " ");
  return element("b", {}, it.id || it.name ? `${kind} ${label(it)}` : "Something");
}

/** Takes what the session says of OVN, or nothing if that is not known. */
export function showOvn(ovn) {
  if (!ovn) return say("ovn", "Not known", "faint");
  const { is_up, commits_behind, lag_seconds, northd_lag_seconds: northd } = ovn;
  if (!is_up) return say("ovn", "No server is writing to it.", "bad");
  if (northd === null) return say("ovn", "This server cannot reach it.", "bad");
  if (northd > USUAL_LAG) return say("ovn", `ovn-northd has not answered for ${northd} s, so changes do not reach the hosts.`, "bad");
  if (commits_behind) return say("ovn", `${commits_behind} commits behind, for ${lag_seconds} s`, lag_seconds > USUAL_LAG ? "bad" : "");
  return northd ? say("ovn", "Waiting for ovn-northd") : say("ovn", "Up to date", "good");
}

/** The dead come first. */
export function showAgents(agents) {
  agents.sort((a, b) => a.alive - b.alive || a.host.localeCompare(b.host));
  const item = ({ host, agent_type, alive }) => {
    const state = element("span", { class: alive ? "good" : "bad" }, alive ? "alive" : "dead");
    return element("li", {}, host, " ", state, " ", element("small", {}, agent_type));
  };
  const more = agents.length > MAX_AGENTS ? [element("li", {}, `and ${agents.length - MAX_AGENTS} more`)] : [];
  fill("agents", ...agents.slice(0, MAX_AGENTS).map(item), ...more);
}
