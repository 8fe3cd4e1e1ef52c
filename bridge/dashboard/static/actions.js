// Does something to the realm, and tells what came of it. Where the reply is lost, the journal knows.

import { get, send } from "./api.js";

// Longer than the service waits for its controller, so nothing can still be on its way after it.
const SETTLES_IN_MS = 20_000;

/**
 * Resolves to an attempt, whose `state` is `done` (with the `answer`), `refused` (with the `error`)
 * or `unknown`. `kinds` are those of the journal's entry that it leaves.
 */
export async function attempt(path, body, kinds) {
  let after;
  try {
    after = (await get("journal", { limit: 1 })).entries[0]?.id ?? 0;
    return { state: "done", answer: await send("POST", path, body) };
  } catch (error) {
    // A proxy's 502 or 504, and our own 503, can come after the work was done.
    const lost = after !== undefined && (error.status === 0 || error.status >= 500);
    if (!lost) return { state: "refused", error: error.message };
    return { state: "unknown", error: error.message, after, kinds, at: Date.now() };
  }
}

/** Brings an unknown attempt up to date: `done` with its `entry`, or `refused`, once that is known. */
export async function verify(tried) {
  if (tried?.state !== "unknown") return;
  const settled = Date.now() - tried.at > SETTLES_IN_MS;
  const found = await get("journal", { after: `${tried.after}`, kind: tried.kinds }).catch(() => null);
  const entry = found?.entries.find(({ actor }) => actor === "dashboard:operator");
  if (entry) Object.assign(tried, { state: "done", entry, error: null });
  else if (found && settled) Object.assign(tried, { state: "refused", error: "the journal has no record of it" });
}
