// A character's day, as 24 hours in a row and as a list.

import { h } from "./dom.js";
import { capital, twoDigits } from "./format.js";
import { chip, swatch } from "./widgets.js";

const MINUTES = 24 * 60;

const hour = (value) => `${twoDigits(value)}:00`;

export function timeline({ blocks, minute }) {
  const span = ({ start, end }) => `${hour(start)}–${hour(end)}`;
  const isNow = ({ start, end }) => start * 60 <= minute && minute < end * 60;
  return [
    h(".timeline", { "aria-hidden": "true" },
      h(".hours", blocks.map((block) =>
        h("span", {
          class: block.intent,
          style: `grid-column: span ${block.end - block.start}`,
          title: `${span(block)} ${block.intent}, ${block.zone}`,
        }, h("span", h("b", capital(block.intent)), h("span.muted", block.zone))))),
      h(".now", { style: `left: ${(minute / MINUTES) * 100}%` }),
      h(".times", [0, 3, 6, 9, 12, 15, 18, 21].map((each) => h("span", hour(each))))),
    h("ol.agenda", blocks.map((block) =>
      h("li", { "aria-current": isNow(block) && "time" },
        h("span.muted", span(block)),
        h("span", swatch(block.intent), capital(block.intent)),
        h("span", block.zone, " ", isNow(block) && chip("quiet", "this hour"))))),
  ];
}
