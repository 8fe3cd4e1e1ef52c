// What surrounds every page: the badge, the navigation, and notices of what can't be trusted now.

import { h } from "./dom.js";
import { capital, number, sum } from "./format.js";
import { icon } from "./icons.js";
import { isStuck, notices } from "./notices.js";
import { switchTheme } from "./theme.js";
import { address } from "./widgets.js";

const SECTIONS = ["overview", "map", "zones", "roster", "groups", "shape", "calendar", "plan", "journal"];
const OPERATORS_SECTIONS = ["backups", "console"];

export const brand = () =>
  h(".brand", h("img", { src: "static/crest.svg", alt: "", width: 28, height: 28 }), h("span", "realmctl"));

export const modeBadge = (mode) => h("span.badge", { class: mode }, mode.toUpperCase());

export function shell(state, content, signOut) {
  const { world, role, section, lost, data, problem } = state;
  const stale = lost || (data && problem) || (world && isStuck(world.realm));
  const skip = () => document.querySelector("main").focus();
  return h(".shell", { class: `${world?.status.mode ?? ""} ${stale ? "stale" : ""}` },
    h("button.skip", { type: "button", onclick: skip }, "Skip to the content"),
    h("header.top",
      h("span.realm", world?.realm.name),
      world && modeBadge(world.status.mode),
      link(lost, world),
      h("span.role", capital(role)),
      iconButton("theme", "Switch between light and dark", switchTheme),
      iconButton("leave", "Sign out", signOut)),
    h("nav.sections", { "aria-label": "Sections" },
      brand(),
      [...SECTIONS, ...(role === "operator" ? OPERATORS_SECTIONS : [])].map((name) =>
        h("a", { href: address(name), "aria-current": name === section && "page" },
          icon(name), capital(name), name === "plan" && world && planMark(world.status))),
      h("p.motto", "The realm is changed in git, not here.")),
    h("main", { tabindex: -1 }, h(".notices", { role: "status" }, notices(state)), content));
}

function link(lost, world) {
  if (lost) return h("span.link.bad", "Disconnected");
  return world?.status.unknown ? h("span.link.warn", "World out of sight") : h("span.link.good", "Connected");
}

const iconButton = (name, label, onclick) =>
  h("button.plain", { type: "button", title: label, "aria-label": label, onclick }, icon(name));

function planMark(status) {
  const steps = sum(Object.values(status.pending));
  if (status.held || status.stall) return h("span.mark.warn", "held");
  return steps > 0 && h("span.mark.busy", number(steps));
}
