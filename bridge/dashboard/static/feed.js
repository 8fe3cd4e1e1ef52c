// The latest of what happened in the world, in sentences.

import { h } from "./dom.js";
import { clock } from "./format.js";
import { characterLink, empty, sentence } from "./widgets.js";

const SHOWN = 7;
const BOT = 1;
// Places in a player's row, as in docs/protocol.md.
const [NAME, LEVEL, FLAGS] = [2, 3, 6];

const TELLINGS = {
  login: () => "came online",
  logout: () => "went offline",
  level: ({ who }) => `reached level ${who[LEVEL]}`,
  killed: ({ by }) => (by ? `was killed by ${by}` : "was killed"),
  armor: () => "was saved by plot armor",
  protected_died: () => "died in spite of plot armor",
  achievement: () => "earned an achievement",
  chat: ({ text }) => ["says ", h("q", text)],
  whisper: ({ to, text }) => ["whispers to ", characterLink(to[NAME]), " ", h("q", text)],
};

/** Takes the events, oldest first, or the error that came in their place. */
export function feed(events) {
  if (events instanceof Error) return empty("Events can't be read", sentence(events.message));
  const told = events.filter(({ kind }) => Object.hasOwn(TELLINGS, kind)).slice(-SHOWN).reverse();
  if (told.length === 0) return empty("All is quiet", "Arrivals, deaths and chat show up here.");
  return h("ol.feed", told.map(({ id, time, kind, name, data }) =>
    h("li", { "data-key": id },
      h("time.muted", clock(time)),
      h("span", characterLink(name), !(data.who[FLAGS] & BOT) && h("span.tag", "human"),
        " ", TELLINGS[kind](data)))));
}
