// Talks to the server. The token lasts as long as the tab does.

const TOKEN = "nucleon-token";

export class Refusal extends Error {
  constructor(status, body) {
    super(body?.NeutronError?.message ?? body?.error?.message ?? `The server answers ${status}.`);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const logOut = () => sessionStorage.removeItem(TOKEN);

async function send(path, { body, signal } = {}) {
  const headers = hasToken() ? { "X-Auth-Token": sessionStorage.getItem(TOKEN) } : {};
  const content = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, { headers, signal, ...content });
  if (response.ok) return response;
  throw new Refusal(response.status, await response.json().catch(() => null));
}

export async function logIn({ user, password, project, domain: name, token }) {
  if (!token) {
    const domain = { name };
    const identity = { methods: ["password"], password: { user: { name: user, password, domain } } };
    const auth = { identity, scope: { project: { name: project || user, domain } } };
    token = (await send("login", { body: { auth } })).headers.get("X-Subject-Token");
  }
  sessionStorage.setItem(TOKEN, token.trim());
}

export const session = async () => (await send("session")).json();
export const agents = async () => (await (await send("../v2.0/agents")).json()).agents;

export async function reachability(question) {
  const response = await send("../v2.0/reachability", { body: { reachability: question } });
  return (await response.json()).reachability;
}

export async function topology(project_id, signal) {
  const response = await send(`../v2.0/topology?${new URLSearchParams({ project_id })}`, { signal });
  return { ...(await response.json()).topology, position: response.headers.get("X-Nucleon-Position") };
}

/** Each event from a position on. EventSource cannot send a token, so this reads the stream. */
export async function* watch(position, signal) {
  const response = await send(`../v2.0/watch?${new URLSearchParams({ position })}`, { signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await reader.read()).done; ) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
  }
}
