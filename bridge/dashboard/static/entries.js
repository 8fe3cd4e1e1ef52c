// Journal entries as a table, for the journal and for a character's history.

import { h } from "./dom.js";
import { shortId } from "./format.js";
import { change, characterLink, chip, moment, table } from "./widgets.js";

const TONES = { succeeded: "good", failed: "bad", unknown: "warn", deferred: "warn", queued: "busy" };
// Their names are zones and lists, not characters.
const NOT_CHARACTERS = ["zone", "protect", "hooks"];

export const outcome = (state) => chip(TONES[state] ?? "quiet", state);

export const subject = ({ kind, name }) =>
  name && (NOT_CHARACTERS.includes(kind) ? name : characterLink(name));

export const entryTable = (entries, { named = true } = {}) =>
  table("entries", {
    Time: ["tight muted", (entry) => moment(entry.time)],
    State: ["tight", (entry) => outcome(entry.state)],
    Step: ["tight", (entry) => [entry.kind, " ", named && subject(entry)]],
    Why: ["wide", why],
    By: ["by muted", by],
  }, entries, (entry) => entry.id);

function why({ reason, detail, before, after }) {
  const fields = Object.keys({ ...before, ...after });
  return [
    fields.length === 0
      ? reason
      : h("details", h("summary", reason),
          fields.map((name) => change(name, before?.[name], after?.[name]))),
    detail && h(".muted", detail),
  ];
}

function by({ actor, revision, author, subject }) {
  // Whoever sent a command by hand is its author, whatever revision was in force.
  const commit = actor === "reconciler" && [author, subject].filter(Boolean).join(": ");
  return [actor, " ", revision && h("code", shortId(revision)), commit && h("", commit)];
}
