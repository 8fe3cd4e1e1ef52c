// The latest of what happened in the world, in sentences.

import { h } from "./dom.js";
import { clock, counted } from "./format.js";
import { characterLink, empty, sentence } from "./widgets.js";

const SHOWN = 6;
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

export const TOLD = Object.keys(TELLINGS);

/** Takes the events, oldest first, or the error that came in their place. */
export function feed(events) {
  if (events instanceof Error) return empty("Events can't be read", sentence(events.message));
  if (events.length === 0) {
    return empty("Nothing to tell", "The latest events hold no arrival, death or chat.");
  }
  const [comings, rest] = [true, false].map((wanted) => events.filter((each) => isTraffic(each) === wanted));
  // Bots come and go by the hundred, so each of the two takes one line.
  const crowds = [...Map.groupBy(comings, ({ kind }) => kind).values()].map((all) => ({
    ...all.at(-1), more: all.length - 1,
  }));
  const lines = [...rest, ...crowds].sort((a, b) => b.id - a.id).slice(0, SHOWN);
  return h("ol.feed", lines.map(line));
}

const isBot = ({ data }) => Boolean(data.who[FLAGS] & BOT);

const isTraffic = (event) => isBot(event) && ["login", "logout"].includes(event.kind);

function line(event) {
  const { id, time, kind, name, data, more } = event;
  return h("li", { "data-key": more ? kind : id },
    h("time.muted", clock(time)),
    h("span",
      characterLink(name), !isBot(event) && h("span.tag.humans", "human"), " ",
      TELLINGS[kind](data), more > 0 && h("span.muted", `, as did ${counted(more, "other bot")} lately`)));
}
