// Who is where, by continent.

import { get } from "../api.js";
import { h } from "../dom.js";
import { counted, number, sum } from "../format.js";
import {
  address, card, checkbox, chip, empty, heading, meter, sentence, table,
} from "../widgets.js";

const REGIONS = {
  eastern_kingdoms: "Eastern Kingdoms",
  kalimdor: "Kalimdor",
  outland: "Outland",
  northrend: "Northrend",
};

const crowd = (zone) => zone.bots + zone.humans;

const census = (zones) =>
  ["bot", "human"].map((noun) => counted(sum(zones.map((zone) => zone[`${noun}s`])), noun)).join(", ");

export function zones(app) {
  return {
    title: "Zones",
    load: () => get("dashboard/zones"),
    view({ zones: all, elsewhere }) {
      const most = Math.max(...all.map(crowd));
      const region = ([key, name]) => {
        const own = all.filter((zone) => zone.region === key);
        const shown = own.filter((zone) => app.query.all || crowd(zone) || zone.wanted);
        return card(name, census(own), shown.length ? zoneTable(shown, most) : empty("Nobody is here"));
      };
      const cards = Object.entries(REGIONS).map(region);
      return [
        heading("Zones",
          ["Where everyone was last seen.",
            crowd(elsewhere) > 0 && ` In dungeons and other places: ${census([elsewhere])}.`],
          checkbox("Show empty zones", Boolean(app.query.all), (on) => app.ask({ all: on && "yes" }))),
        h(".halves", cards),
      ];
    },
  };
}

const zoneTable = (rows, most) =>
  table("zones", {
    Zone: ["wide", label],
    Levels: ["tight muted optional", (zone) => [...new Set(zone.levels?.split("-"))].join("–")],
    Crowd: ["bar", (zone) => meter(crowd(zone) / most, zone.faction)],
    Bots: ["figure", (zone) => figure(zone.bots)],
    Humans: ["figure", (zone) => (zone.humans ? chip("humans", number(zone.humans)) : figure(0))],
  }, rows, (zone) => zone.id);

const figure = (value) => (value ? number(value) : h("span.muted", "–"));

const label = (zone) => [
  h("a", { href: address("roster", { q: zone.name, presence: "online" }) }, zone.name),
  zone.faction && h("span.tag.optional", { class: zone.faction }, zone.faction),
  !zone.enabled && h("span.tag", "disabled"),
  zone.wanted > 0 &&
    h(".muted", `${counted(zone.wanted, "bot")} wanted. `, zone.reason && sentence(zone.reason)),
];
