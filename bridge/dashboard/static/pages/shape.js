// Each pool's levels, classes and roles, beside what its weights ask for.

import { get } from "../api.js";
import { h } from "../dom.js";
import { number, words } from "../format.js";
import { card, empty, heading, prose } from "../widgets.js";

const TRAITS = ["levels", "classes", "roles"];

export const shape = () => ({
  title: "Shape",
  load: () => get("dashboard/shape"),
  view: ({ pools }) => [
    heading("Shape", "A bar is who is online. A mark is what the pool's weights ask for at its target."),
    pools.length > 0 ? pools.map(pool) : h(".card", empty("No pool has a target")),
  ],
});

const pool = (found) =>
  card(words(found.pool), `target ${number(found.target)}`,
    h(".thirds", TRAITS.map((trait) => bars(trait, found[trait], found.pool.split("/")[0]))),
    found.follows_humans && h("p.muted", prose("`follow_humans` goes before `levels` for its share of this pool.")));

function bars(trait, rows, faction) {
  const weighted = rows[0].asked !== null;
  const most = Math.max(1, ...rows.flatMap(({ online, asked }) => [online, asked]));
  const percent = (value) => `${(value / most) * 100}%`;
  return h("section", { "aria-label": words(trait) },
    h("h3", words(trait), h("span.muted", weighted ? "online / asked" : "online; no weights given")),
    h("ul.bars", rows.map(({ label, online, asked }) =>
      h("li",
        h("span", label),
        h(".track", { class: faction, "aria-hidden": "true" },
          h("span", { style: `width: ${percent(online)}` }), weighted && h("i", { style: `left: ${percent(asked)}` })),
        h("span.count", number(online), weighted && h("span.muted", ` / ${number(asked)}`))))));
}
