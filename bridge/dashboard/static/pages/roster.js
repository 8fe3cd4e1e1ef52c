// Every character of ours, and whoever else is online. The service searches and pages.

import { get } from "../api.js";
import { h } from "../dom.js";
import { counted, number } from "../format.js";
import { GROUPS, kindOf, stateChip } from "../members.js";
import {
  characterLink, empty, heading, numberedPager, searchBox, select, table,
} from "../widgets.js";

const PRESENCES = { "": "Any", online: "Online", offline: "Offline" };
const ORDERS = { "": "Name", level: "Level", zone: "Zone" };
const COLUMNS = {
  Name: ["lead", (member) => characterLink(member.name)],
  Level: ["figure", (member) => member.level],
  "Race and class": ["kind", kindOf],
  Zone: ["place", (member) => member.zone],
  Group: ["optional muted", (member) => GROUPS[member.group]],
  State: ["tight", stateChip],
};

export function roster(app) {
  const { query } = app;
  const filter = (name) => (value) => app.ask({ [name]: value, page: null });
  return {
    title: "Roster",
    load: () => get("dashboard/roster", query),
    view: ({ members, total, found, page, pages }) => [
      heading("Roster", `${counted(total, "character")}: ours, and whoever else is online.`),
      h(".filters", { role: "search" },
        searchBox("Search", "Name, race, class or zone", query.q, filter("q")),
        select("Group", { "": "All", ...GROUPS }, query.group, filter("group")),
        select("Presence", PRESENCES, query.presence, filter("presence")),
        select("Order", ORDERS, query.order, filter("order"))),
      h(".card",
        numberedPager(`${number(found)} found`, { page, pages }, app),
        found > 0
          ? table("members", COLUMNS, members, (member) => member.name)
          : total > 0
            ? empty("Nobody matches", "Try fewer words, or another group.")
            : empty("Nobody lives here yet", "Give a pool a target, or add an identity, in the realm file.")),
    ],
  };
}
