// Draws the map. All dots of one colour are one path, so thousands cost what a dozen do.

import { h, svg } from "./dom.js";
import { frame, spot } from "./terrain.js";

const IN_TOWN = ["town", "tavern", "rest"];
const PARTY_YARDS = 55;
const REACH_PX = 12;
const LETTER_PX = 6.4;
const LINE_PX = 17;
const NARROW_PX = 520;
const [TALLEST, WIDEST] = [0.72, 1.5];

/** Gives each of `people` who is on the map an `x` and a `y`. A party stands round its leader. */
export function scatter(people, zonesById) {
  const turns = new Map();
  return people.filter(({ zone }) => zonesById.has(zone)).map((person) => {
    const { name, party, zone, activity } = person;
    const { x, y } = spot(zonesById.get(zone), party ?? name, !party && IN_TOWN.includes(activity));
    if (!party || party === name) return { ...person, x, y };
    const turn = turns.set(party, (turns.get(party) ?? 0) + 1).get(party) * (Math.PI / 2);
    return { ...person, x: x + PARTY_YARDS * Math.cos(turn), y: y + PARTY_YARDS * Math.sin(turn) };
  });
}

/**
 * `focus` are the zones to frame. A label is `{key, text, x, y, href}`, the weightiest first.
 * `open` is told the zone that is clicked, and the dot if one is near.
 */
export function sheet({ zones, focus, scale, short, dots, colour, labels, open, summary }) {
  const pixels = document.querySelector(".sheet")?.clientWidth || Math.min(innerWidth, 800);
  const box = frame(focus, scale === "region" || pixels < NARROW_PX ? TALLEST : WIDEST, WIDEST);
  const marks = (name, group) => svg("path", {
    class: name, "data-key": name,
    d: group.map(({ x, y }) => `M${Math.round(x)},${Math.round(y)}h0`).join(""),
  });
  const { true: humans = [], false: bots = [] } = Object.groupBy(dots, (dot) => dot.side === "humans");

  function nearest({ clientX, clientY, currentTarget }) {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const yards = box.width / width;
    const [x, y] = [box.left + (clientX - left) * yards, box.top + (clientY - top) * yards];
    const away = (dot) => Math.hypot(dot.x - x, dot.y - y);
    const near = scale === "zone" ? dots.filter((dot) => away(dot) < REACH_PX * yards) : [];
    return near.sort((a, b) => away(a) - away(b))[0];
  }

  function onpointermove(event) {
    const dot = nearest(event);
    event.currentTarget.parentNode.title = dot ? `${dot.name}, level ${dot.level}` : "";
  }

  const onclick = (event) => open(Number(event.target.closest("[data-zone]")?.dataset.zone), nearest(event));
  return h(".sheet", { class: `${scale} ${dots.length > 1500 ? "crowded" : ""}`, style: `aspect-ratio: ${box.width / box.height}` },
    svg("svg", {
      viewBox: `${box.left} ${box.top} ${box.width} ${box.height}`, role: "img", "aria-label": summary,
      onclick, onpointermove,
    },
      svg("g.lands", zones.map((zone) =>
        svg("g.land", {
          "data-key": zone.id, "data-zone": zone.id,
          class: [zone.capital && "capital", short.has(zone.id) && "short", !focus.includes(zone) && "beyond"]
            .filter(Boolean).join(" "),
        }, svg("path.ground", { d: zone.land }), svg("path.border", { d: zone.border })))),
      svg("g.dots",
        marks("parties", dots.filter((dot) => dot.party === dot.name)),
        [...Map.groupBy(bots, (dot) => dot[colour])].map(([name, group]) => marks(name, group)),
        marks("halo", humans), marks("humans", humans))),
    legible(labels, box, pixels).map(({ key, text, href, left, top }) =>
      h("a.place", { "data-key": key, href, tabindex: -1, style: `left: ${left}%; top: ${top}%` }, text)));
}

/** Those that fit on the sheet and cover no weightier one. The list beside the map has them all. */
function legible(labels, box, pixels) {
  const scale = pixels / box.width;
  const shown = [];
  for (const label of labels) {
    const [across, down] = [(label.x - box.left) * scale, (label.y - box.top) * scale];
    const half = (label.text.length * LETTER_PX) / 2 + 4;
    const fits = across > 0 && across < pixels && down > -LINE_PX && down < box.height * scale - LINE_PX / 2;
    const [x, y] = [Math.min(Math.max(across, half), pixels - half), Math.max(down, LINE_PX / 2)];
    const covers = (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < LINE_PX;
    if (!fits || shown.some(covers)) continue;
    shown.push({ ...label, x, y, half, left: (x / pixels) * 100, top: (y / (box.height * scale)) * 100 });
  }
  return shown;
}
