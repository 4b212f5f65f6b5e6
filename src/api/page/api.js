// Talks to the server. The token lasts as long as the tab does.

const TOKEN = "nucleon-token";
/** Milliseconds. A server that takes longer than this is taken to hang. */
const TIMEOUT = 6000;
/** A login waits its turn behind others, and then for the identity service. */
const LOGIN_TIMEOUT = 30000;

/** A call that has failed. Its message is for the user, and its status is 0 if there was no answer. */
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const forgetToken = () => sessionStorage.removeItem(TOKEN);

/** Returns the response's headers and its JSON, or throws a Failure. */
async function send(path, { body, token = sessionStorage.getItem(TOKEN), timeout = TIMEOUT } = {}) {
  const headers = token ? { "X-Auth-Token": token } : {};
  const content = body && { method: "POST", body: JSON.stringify(body) };
  let response, text;
  try {
    response = await fetch(path, { headers, cache: "no-store", signal: AbortSignal.timeout(timeout), ...content });
    text = await response.text();
  } catch (error) {
    throw new Failure(0, error.name === "TimeoutError" ? "The server does not answer." : "The server cannot be reached.");
  }
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const json = isJson ? JSON.parse(text) : null;
  if (response.ok && (isJson || response.status === 204)) return { headers: response.headers, json };
  const message = json?.NeutronError?.message ?? json?.error?.message;
  throw new Failure(response.status, message ?? `Something in front of the server answers ${response.status}.`);
}

const get = async (path, query = {}) => (await send(`${path}?${new URLSearchParams(query)}`)).json;

export async function logIn({ user, password, project, domain: name, token }) {
  token = token.trim();
  if (token) {
    // A browser refuses to send any other character in a header.
    if (!/^[!-~]+$/.test(token)) throw new Failure(401, "That is not a token: a token has only Latin letters, digits and signs.");
    await send("session", { token, timeout: LOGIN_TIMEOUT }).catch(reword("That token is not valid."));
  } else {
    const domain = { name };
    const identity = { methods: ["password"], password: { user: { name: user, password, domain } } };
    const auth = { identity, scope: { project: { name: project || user, domain } } };
    const login = send("login", { body: { auth }, timeout: LOGIN_TIMEOUT });
    token = (await login.catch(reword("The user, the password or the project is wrong."))).headers.get("X-Subject-Token");
  }
  sessionStorage.setItem(TOKEN, token);
}

const reword = (unauthorized) => (error) => {
  throw error.status === 401 ? new Failure(401, unauthorized) : error;
};

/** Forgets the token at once, and then has the server revoke it. */
export async function logOut() {
  const token = sessionStorage.getItem(TOKEN);
  forgetToken();
  await send("logout", { body: {}, token });
}

export const session = () => get("session");
export const projects = async (text) => (await get("projects", { text })).projects;
export const topology = async (project_id, width) => (await get("../v2.0/topology", { project_id, width })).topology;
export const agents = async () => (await get("../v2.0/agents", ["host", "agent_type", "alive"].map((it) => ["fields", it]))).agents;

export async function reachability(question) {
  return (await send("../v2.0/reachability", { body: { reachability: question } })).json.reachability;
}
