// Keeps all that the page shows current, and says so when it cannot.
//
// The page polls. A watch would not report another project's router or a dead host, and would hold one
// of the six connections that a browser has for all its tabs.

import * as api from "./api.js";
import { byId, say, show } from "./element.js";
import { onLogin, showLogin } from "./login.js";
import { showAgents, showOvn } from "./panels.js";
import { Picture } from "./picture.js";
import { findProject, offerProjects } from "./projects.js";
import { Question } from "./question.js";
import { Search } from "./search.js";
import { Zoom } from "./zoom.js";

/** Milliseconds between two rounds. A slow round is followed by a longer pause, up to the second figure. */
const [PAUSE, LONGEST_PAUSE] = [1500, 5000];

const picture = new Picture(byId("picture"), (resource) => question.choose(resource));
const question = new Question(picture);
const search = new Search(picture);
const zoom = new Zoom(refresh);

/** What is known of the present login. Each login has an object of its own, and none has `null`. */
let visit = { wanted: new URLSearchParams(location.search).get("project_id") };
let [timer, isBusy, isDueAgain] = [];

/** Starts a round now, or as soon as the one under way has ended. */
async function refresh() {
  clearTimeout(timer);
  if (isBusy) return void (isDueAgain = true);
  if (!visit || document.hidden) return;
  const [own, start] = [visit, performance.now()];
  [isBusy, isDueAgain] = [true, false];
  await round(own).catch((error) => own === visit && showFailure(error));
  isBusy = false;
  timer = setTimeout(refresh, isDueAgain ? 0 : Math.min(LONGEST_PAUSE, Math.max(PAUSE, 5 * (performance.now() - start))));
}

async function round(own) {
  /** Waits for a reply, and ends the round if its user has left or has chosen another project. */
  const reply = async (promise) => {
    const value = await promise;
    if (own !== visit) throw new Error("The round is out of date.");
    return value;
  };
  const session = await reply(api.session());
  showSession(session);
  if (!own.project) {
    const mine = { id: session.project_id, name: session.project_name };
    const lookup = own.wanted && session.sees_all_projects ? findProject(own.wanted) : Promise.resolve(mine);
    showProject((own.project = await reply(lookup.catch(asMissingProject))));
  }
  const { id } = own.project;
  const version = `${session.position} ${zoom.layoutWidth}`;
  if (id !== undefined && version !== own.version) {
    const topology = await reply(api.topology(id, zoom.layoutWidth));
    if (picture.draw(topology)) search.update();
    zoom.apply(topology);
    showNotice(topology.width ? "" : "This project has no networks yet.");
    own.version = version;
  }
  if (session.ovn) showAgents(await reply(api.agents().catch((error) => (error.status === 403 ? [] : Promise.reject(error)))));
  await reply(question.ask());
  own.seenAt = new Date();
  showWarning(session.is_behind ? "Changes are held up on their way to the hosts, so what you see may not be in effect." : "");
  say("state", session.is_behind ? "Delayed" : "Live", session.is_behind ? "doubt" : "good");
  byId("main").classList.remove("stale");
}

/** A project that does not exist is an outcome to show. Any other failure is tried again. */
function asMissingProject(error) {
  if (error instanceof api.Failure) throw error;
  return { problem: error.message };
}

function showSession({ user_name, project_name, sees_all_projects, ovn }) {
  say("who", project_name ? `${user_name} in ${project_name}` : user_name);
  show({ main: true, leave: api.hasToken(), scope: sees_all_projects, operator: ovn });
  showOvn(ovn);
}

function showProject({ id, name, problem }) {
  byId("scope").elements.project.value = problem ? visit.wanted : name || id;
  showNotice(problem ?? "");
  if (visit.wanted && !problem) history.replaceState(null, "", `?${new URLSearchParams({ project_id: id })}`);
}

function showNotice(text) {
  say("notice", text);
  show({ notice: text });
}

function showWarning(text) {
  say("warning", text);
  show({ warning: text });
}

function showFailure(error) {
  if (error.status === 401) return api.hasToken() ? leave("The login has expired.") : askForLogin();
  showStale(`Not known. ${error.message}`);
  say("state", "Not live", "bad");
  showWarning(visit.seenAt ? `${error.message} The picture is as of ${visit.seenAt.toLocaleTimeString()}.` : error.message);
}

/** Takes away each claim that all is well. */
function showStale(reason) {
  byId("main").classList.add("stale");
  say("state", "");
  question.withdraw(reason);
  showOvn(null);
  showAgents([]);
}

function clearProject() {
  picture.clear();
  byId("search").reset();
  search.update();
  question.clear();
  showNotice("");
}

/** Shows the login form to the tab's first user, who keeps the project that a link has named. */
function askForLogin() {
  visit = null;
  showLogin("");
}

/** Shows the login form, and leaves nothing of the last user's for the next. */
function leave(reason) {
  visit = null;
  api.forgetToken();
  history.replaceState(null, "", location.pathname);
  for (const form of ["scope", "question"]) byId(form).reset();
  clearProject();
  zoom.reset();
  showStale("");
  showWarning("");
  for (const id of ["who", "projects"]) byId(id).replaceChildren();
  show({ main: false, leave: false, scope: false });
  showLogin(reason);
}

onLogin(() => {
  visit = { wanted: new URLSearchParams(location.search).get("project_id") };
  refresh();
});
offerProjects((wanted) => {
  visit = { wanted };
  history.replaceState(null, "", location.pathname);
  clearProject();
  refresh();
});
byId("leave").addEventListener("click", () => {
  const revocation = api.logOut();
  leave("");
  revocation.catch((error) => error.status === 401 || say("refusal", `Your token may still be valid. ${error.message}`));
});
document.addEventListener("visibilitychange", () => {
  if (visit && document.hidden) showStale("Asking…");
  refresh();
});
refresh();
