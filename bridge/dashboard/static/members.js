// How a character of the roster is described.

import { capital, words } from "./format.js";
import { chip, swatch } from "./widgets.js";

export const GROUPS = {
  identity: "Identity",
  ...Object.fromEntries(
    ["alliance", "horde"].flatMap((faction) =>
      ["persistent", "temporary"].map((kind) => [`${faction}/${kind}`, words(`${faction}/${kind}`)])),
  ),
  human: "Human player",
  other: "Another's bot",
};

export const groupName = (group) => GROUPS[group] ?? words(group);

export const REGIONS = {
  eastern_kingdoms: "Eastern Kingdoms",
  kalimdor: "Kalimdor",
  outland: "Outland",
  northrend: "Northrend",
};

export const ACTIVITIES = {
  quest: "Questing",
  grind: "Hunting",
  town: "In town",
  tavern: "At an inn",
  wander: "Wandering",
  rest: "Resting",
  dungeon: "Dungeon run",
  company: "With a human",
  paused: "Paused",
  dead: "Dead",
  undirected: "Not directed",
  playing: "Playing",
};

const TONES = { online: "good", dead: "bad", missing: "bad", paused: "warn", "being made": "busy" };

export const stateChip = ({ state }) => chip(TONES[state] ?? "quiet", capital(state));

export const classColour = ({ class_name: name }) => name.toLowerCase().replace(" ", "-");

export const kindOf = (member) =>
  member.class_name && [swatch(classColour(member)), `${member.race} ${member.class_name}`];
