// Calls the service. The session is an HttpOnly cookie, so no credential passes through here
// but the token of a sign-in.

const TIMEOUT_MS = 40_000;
const READ_TIMEOUT_MS = 10_000;

/** `status` is 0 when there was no answer at all. */
class ApiError extends Error {
  constructor(status, cause, hint) {
    super(hint ? `${cause}; ${hint}` : cause, { cause });
    this.status = status;
  }
}

export function get(path, query = {}) {
  const search = queryText(query);
  return call(`${path}${search && "?"}${search}`, {}, READ_TIMEOUT_MS);
}

export function send(method, path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method, headers, body: JSON.stringify(body) }, TIMEOUT_MS);
}

export function queryText(query) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => value)).toString();
}

async function call(path, options, timeout) {
  let reply;
  try {
    // Relative, so that a reverse proxy can put the dashboard under a prefix.
    reply = await fetch(`api/${path}`, { ...options, signal: AbortSignal.timeout(timeout) });
    if (reply.ok) return reply.status === 204 ? null : await reply.json();
  } catch {
    throw new ApiError(0, "realmctl does not answer");
  }
  // What a proxy answers in the service's place is not JSON.
  const { message = `the answer was HTTP ${reply.status}`, hint } = await reply.json().catch(() => ({}));
  throw new ApiError(reply.status, message, hint);
}
