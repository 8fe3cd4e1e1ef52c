// Every character of ours, and whoever else is online. The service searches and pages.

import { get } from "../api.js";
import { h } from "../dom.js";
import { counted, number } from "../format.js";
import { groupName, GROUPS, kindOf, stateChip } from "../members.js";
import {
  button, characterLink, empty, heading, numberedPager, searchBox, select, table,
} from "../widgets.js";

const PRESENCES = { "": "Any", online: "Online", offline: "Offline" };
const ORDERS = { "": "Name", level: "Level", zone: "Zone" };
const ROLES = { "": "Any", tank: "Tank", healer: "Healer", damage: "Damage" };
const COLUMNS = {
  Name: ["lead", (member) => characterLink(member.name)],
  Level: ["figure", (member) => member.level],
  "Race and class": ["kind", kindOf],
  Spec: ["optional muted", (member) => member.spec],
  Zone: ["place", (member) => member.zone],
  Group: ["optional muted", (member) => groupName(member.group)],
  State: ["tight", stateChip],
};

const anyOf = (names) => ({ "": "Any", ...Object.fromEntries(names.map((name) => [name, name])) });

const teams = (status) =>
  Object.fromEntries(status.teams.map(({ name }) => [`team/${name}`, groupName(`team/${name}`)]));

export function roster(app) {
  const { query } = app;
  const filter = (name) => (value) => app.ask({ [name]: value, page: null });
  return {
    title: "Roster",
    load: () => get("dashboard/roster", query),
    view: ({ members, total, found, page, pages, zone, choices }, { status }) => [
      heading("Roster", `${counted(total, "character")}: ours, and whoever else is online.`),
      h(".filters", { role: "search" },
        searchBox("Search", "Such as night elf 60 protection", query.q, filter("q")),
        select("Group", { "": "All", ...GROUPS, ...teams(status) }, query.group, filter("group")),
        select("Race", anyOf(choices.race), query.race, filter("race")),
        select("Class", anyOf(choices.class_name), query.class_name, filter("class_name")),
        select("Role", ROLES, query.role, filter("role")),
        select("Presence", PRESENCES, query.presence, filter("presence")),
        select("Order", ORDERS, query.order, filter("order")),
        zone && button(`In ${zone} ✕`, () => app.ask({ zone: null, page: null }))),
      h(".card",
        numberedPager(`${number(found)} found`, { page, pages }, app),
        found > 0
          ? table("members", COLUMNS, members, (member) => member.name)
          : total > 0
            ? empty(status.unknown ? "Nobody is known to match" : "Nobody matches", "Try fewer words or filters.")
            : empty("Nobody lives here yet", "Give a pool a target, or add an identity, in the realm file.")),
    ],
  };
}
