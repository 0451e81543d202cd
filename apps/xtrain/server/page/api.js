// Calls the server. The URL is relative, so that the page works under a proxy's path.

export class KeyError extends Error {}

let authorization = {};

// A header holds bytes, so the key goes as its UTF-8.
export function useKey(key) {
  const bytes = new TextEncoder().encode(key.trim());
  authorization = { Authorization: `Bearer ${String.fromCharCode(...bytes)}` };
}

async function call(options) {
  const headers = { ...options.headers, ...authorization };
  const response = await fetch("predict", { ...options, headers }).catch(() => {
    throw new Error("The server cannot be reached. Is xtrain serve still running?");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  if (!body?.error) throw new Error(`The server's answer is unreadable (HTTP ${response.status}).`);
  // A Host or Origin that is not allowed gets 403 too, and no key would help.
  if (response.status === 403 && body.error.includes("API key"))
    throw new KeyError(authorization.Authorization ? "That API key is wrong." : "");
  throw new Error(`The server says: ${body.error}`);
}

export async function listModels() {
  return (await call({})).models;
}

export async function predict(request, signal) {
  const headers = { "Content-Type": "application/json" };
  return (await call({ method: "POST", headers, body: JSON.stringify(request), signal })).results;
}
