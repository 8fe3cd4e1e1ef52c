// The coming week by the realm file: the pools' targets, the teams' hours and the eras.

import { get } from "../api.js";
import { h } from "../dom.js";
import { dateOf, number, sum, twoDigits, words } from "../format.js";
import { card, chip, heading, swatch } from "../widgets.js";

const MINUTES = 24 * 60;
const ERAS = { classic: "Classic", tbc: "Burning Crusade", wotlk: "Lich King" };

const time = (minute) => `${twoDigits(Math.floor(minute / 60))}:${twoDigits(minute % 60)}`;
const total = ({ pools }, faction = "") =>
  sum(Object.entries(pools).filter(([name]) => name.startsWith(faction)).map(([, target]) => target));
const dayName = (date, more) =>
  dateOf(`${date}T12:00`).toLocaleDateString("en-GB", { weekday: "short", day: "numeric", month: "short", ...more });

export const calendar = () => ({
  title: "Calendar",
  load: () => get("dashboard/week"),
  view({ days, minute, timezone, phases, events, when_empty: quiet }) {
    const most = Math.max(1, ...days.flatMap((day) => day.spans.map((span) => total(span))));
    const provisos = [
      ...events.map(({ pool, when, target }) => `${words(pool)} has a target of ${target} in this window: ${when}.`),
      ...quiet.map(({ pool, target, after_minutes: after }) =>
        `${words(pool)} goes down to ${target} after ${after} minutes with no human online.`),
    ];
    return [
      heading("Calendar", `What the realm file asks for, in ${timezone ?? "the controller's time"}.`),
      card("The week", [swatch("alliance"), "Alliance ", swatch("horde"), "Horde ", swatch("others"), "Teams"],
        h("ol.week", days.map((day, index) => row(day, days[index - 1], most, index === 0 ? minute : null)))),
      provisos.length > 0 && card("Not known in advance", null, provisos.map((text) => h("p", text))),
      phases.length > 0 && card("Phases", null, h("ul.tally", phases.map(({ from, era }) =>
        h("li", h("span", ERAS[era]),
          h("span.muted", `${from > days[0].date ? "from" : "since"} ${dayName(from, { year: "numeric" })}`))))),
    ];
  },
});

function row({ date, era, spans }, before, most, now) {
  const column = (span) =>
    h("span", { class: span.teams.length > 0 && "manned", style: `flex: ${span.end - span.start}` },
      ["horde", "alliance"].map((faction) =>
        h("i", { class: faction, style: `height: ${(total(span, faction) / most) * 100}%` })));
  return h("li", { "data-key": date },
    h("p", h("b", dayName(date)), " ", era !== before?.era && chip(before ? "warn" : "quiet", ERAS[era])),
    h("",
      h(".targets", { "aria-hidden": "true" },
        spans.map(column), now !== null && h(".now", { style: `left: ${(now / MINUTES) * 100}%` })),
      h("p.legend", spans.map((span) =>
        h("span", `${time(span.start)}–${time(span.end)} `, h("b", number(total(span))),
          span.teams.length > 0 && ` and ${span.teams.join(", ")}`)))));
}
