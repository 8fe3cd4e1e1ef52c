// What can't be trusted now, and what came of the last action. Every page has these.

import { h } from "./dom.js";
import { capital, clock, duration, shortId } from "./format.js";
import { address, notice, prose, sentence, since } from "./widgets.js";

const OUT_OF_CONTROL = ["DatabaseUnavailable", "NotInControl"];
const STUCK_AFTER_S = 15;
const TO_RECONNECT = {
  Silent: "Start the worldserver. If it runs, `realmctl doctor` checks the link.",
  Synchronising: "This ends by itself.",
};

export const condition = (status, type) => status.conditions.find((each) => each.type === type);

export const isStuck = (realm) => realm.idle_s > STUCK_AFTER_S;

export const notices = (state) => [state.tried && outcome(state.tried), doubts(state)];

function outcome({ state, label, error }) {
  if (state === "done") return notice("good", "Done", sentence(label), ".");
  if (state === "refused") return notice("bad", "That was not done", sentence(error));
  return notice("warn", "The outcome is unknown",
    sentence(error), ". It may have been done, so don't send it again: the journal is being checked.");
}

function doubts({ world, lost, section, data, loadedAt, problem }) {
  const age = (at) => `${clock(at)}, ${duration(Date.now() / 1000 - at)} ago`;
  if (lost) {
    const shown = world ? `This is the realm as it was at ${age(world.at)}. ` : "";
    return notice("bad", "Disconnected",
      `${capital(lost)}. ${shown}`, prose("Check that `realmctl serve` runs. Trying again…"));
  }
  if (!world) return null;
  const { status, realm } = world;
  const [bridge, source, stalled] = ["BridgeConnected", "SourceValid", "Stalled"]
    .map((type) => condition(status, type));
  const toPlan = section !== "plan" && [" ", h("a", { href: address("plan") }, "Open the plan")];
  return [
    data && problem &&
      notice("bad", "This page is out of date", sentence(problem.message), `. It is from ${age(loadedAt)}.`),
    isStuck(realm) &&
      notice("bad", "The controller is stuck",
        `Its loop last turned ${duration(realm.idle_s)} ago, and everything here is that old. `,
        "See the service's log, and restart it."),
    OUT_OF_CONTROL.includes(stalled.reason) &&
      notice("bad", "The controller can't act",
        sentence(stalled.message), ". What is shown is from before ", since(stalled.since, realm.now), "."),
    !bridge.status && outOfSight(bridge, status.unknown, realm),
    !source.status && notice("warn", "The realm files can't be used",
      inForce(status, realm), " Mend this, and they are read again:", h("pre", source.message)),
    status.suspended &&
      notice("warn", "Suspended", "Nothing is done to the realm until it is resumed.", toPlan),
    status.held && toPlan &&
      notice("warn", "Held for approval", "A change goes beyond the realm's guards.", toPlan),
  ];
}

const outOfSight = ({ reason, message }, unknown, realm) =>
  notice("bad", "The worldserver is out of sight",
    sentence(message), ". ",
    unknown?.last_seen && ["It was last heard at ", since(unknown.last_seen, realm.now), ". "],
    "Who is online is unknown. ", prose(TO_RECONNECT[reason] ?? "`realmctl doctor` checks the link."));

function inForce({ revision: applied }, { revision: read }) {
  const id = (text) => h("code", shortId(text));
  return [
    applied ? ["Revision ", id(applied), " stays in force."] : "No revision is in force: none has been applied.",
    read && read.id !== applied && [" Revision ", id(read.id), " was read earlier, and is applied once it can be."],
  ];
}
