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

const TONES = { online: "good", dead: "bad", missing: "bad", paused: "warn", "being made": "busy" };

export const stateChip = ({ state }) => chip(TONES[state] ?? "quiet", capital(state));

export const classColour = ({ class_name: name }) => name.toLowerCase().replace(" ", "-");

export const kindOf = (member) =>
  member.class_name && [swatch(classColour(member)), `${member.race} ${member.class_name}`];
