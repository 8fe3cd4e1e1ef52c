// What was done to the realm, by whom and why, newest first.

import { get } from "../api.js";
import { h } from "../dom.js";
import { entryTable } from "../entries.js";
import { checkbox, empty, heading, pager, searchBox } from "../widgets.js";

const PAGE_SIZE = 50;

export function journal(app) {
  const { query } = app;
  const filter = (name) => (value) => app.ask({ [name]: value, before: null });
  const turn = (label, before, off) => [label, () => app.ask({ before }), off];
  return {
    title: "Journal",
    load() {
      const { name, kind, before, routine } = query;
      return get("dashboard/journal", { name, kind, before, routine: `${Boolean(routine)}`, limit: PAGE_SIZE });
    },
    view: ({ entries, more }) => [
      heading("Journal", "What was done to the realm, by whom, and why."),
      h(".filters", { role: "search" },
        searchBox("Character", "A whole name", query.name, filter("name")),
        searchBox("Step", "Such as login, delete or approve", query.kind, filter("kind")),
        checkbox("Routine work too", Boolean(query.routine), (on) => filter("routine")(on && "yes"))),
      h(".card",
        pager(query.before ? "Earlier entries" : "The latest entries, as they come",
          turn("Latest", null, !query.before), turn("Earlier", entries[0]?.id, !more)),
        entries.length > 0
          ? entryTable(entries.toReversed())
          : empty("No entries", (query.name || query.kind) && "Names and steps have to be written in full.")),
    ],
  };
}
