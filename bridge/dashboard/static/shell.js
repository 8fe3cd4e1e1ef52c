// What surrounds every page: the badge, the navigation, and notices of what can't be trusted now.

import { h } from "./dom.js";
import { capital, clock, duration, number, sum } from "./format.js";
import { icon } from "./icons.js";
import { switchTheme } from "./theme.js";
import { address, notice, sentence } from "./widgets.js";

const SECTIONS = ["overview", "plan", "zones", "roster", "journal"];
const OUT_OF_CONTROL = ["DatabaseUnavailable", "NotInControl"];
const STUCK_AFTER_S = 15;

export const condition = (status, type) => status.conditions.find((each) => each.type === type);

export const brand = () =>
  h(".brand", h("img", { src: "static/crest.svg", alt: "", width: 28, height: 28 }), h("span", "realmctl"));

export const modeBadge = (mode) => h("span.badge", { class: mode }, mode.toUpperCase());

export function shell(state, content, signOut) {
  const { world, role, section, lost } = state;
  const skip = () => document.querySelector("main").focus();
  return h(".shell", { class: `${world?.status.mode ?? ""} ${lost ? "stale" : ""}` },
    h("button.skip", { type: "button", onclick: skip }, "Skip to the content"),
    h("header.top",
      h("span.realm", world?.realm.name),
      world && modeBadge(world.status.mode),
      h("span.link", { class: lost ? "bad" : "good" }, lost ? "Disconnected" : "Connected"),
      h("span.role", capital(role)),
      iconButton("theme", "Switch between light and dark", switchTheme),
      iconButton("leave", "Sign out", signOut)),
    h("nav.sections", { "aria-label": "Sections" },
      brand(),
      [...SECTIONS, ...(role === "operator" ? ["console"] : [])].map((name) =>
        h("a", { href: address(name), "aria-current": name === section && "page" },
          icon(name), capital(name), name === "plan" && world && planMark(world.status))),
      h("p.motto", "The realm is changed in git, not here.")),
    h("main", { tabindex: -1 }, h(".notices", { role: "status" }, notices(state)), content));
}

const iconButton = (name, label, onclick) =>
  h("button.plain", { type: "button", title: label, "aria-label": label, onclick }, icon(name));

function planMark(status) {
  const steps = sum(Object.values(status.pending));
  if (status.held || status.stall) return h("span.mark.warn", "held");
  return steps > 0 && h("span.mark.busy", number(steps));
}

function notices({ world, lost, failure, section, data, problem }) {
  if (lost) {
    const shown = world ? `This is the realm as it was at ${clock(world.at)}. ` : "";
    return notice("bad", "Disconnected", `${capital(lost)}. ${shown}Trying again…`);
  }
  if (!world) return null;
  const { status, realm } = world;
  const bridge = condition(status, "BridgeConnected");
  const source = condition(status, "SourceValid");
  const stalled = condition(status, "Stalled");
  const toPlan = section !== "plan" && [" ", h("a", { href: address("plan") }, "Open the plan")];
  return [
    failure && notice("bad", "That was not done", sentence(failure)),
    data && problem && notice("bad", "This page is out of date", sentence(problem.message)),
    realm.idle_s > STUCK_AFTER_S &&
      notice("bad", "The controller is stuck",
        `Its loop last turned ${duration(realm.idle_s)} ago, and everything here is that old.`),
    OUT_OF_CONTROL.includes(stalled.reason) &&
      notice("bad", "The controller can't act", sentence(stalled.message), ". What is shown may be old."),
    !bridge.status &&
      notice("warn", "The world is out of sight", sentence(bridge.message),
        ". Who is online, and where, comes from the game's saved rows, which lag."),
    !source.status &&
      notice("warn", "The realm files can't be used",
        "The last good revision stays in force.", h("pre", source.message)),
    status.suspended &&
      notice("warn", "Suspended", "Nothing is done to the realm until it is resumed.", toPlan),
    status.held && toPlan &&
      notice("warn", "Held for approval", "A change goes beyond the realm's guards.", toPlan),
  ];
}
