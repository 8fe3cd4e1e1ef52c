// Who is where, by continent.

import { get } from "../api.js";
import { h } from "../dom.js";
import { counted, number, sum } from "../format.js";
import { REGIONS } from "../members.js";
import {
  address, card, checkbox, chip, empty, heading, meter, prose, sentence, table,
} from "../widgets.js";

const DIRECTOR_OFF = "The director is off, so no bot is drawn to a human; `director: {enabled: true}` turns it on.";

const crowd = (zone) => zone.bots + zone.humans;

/** A sub-area's people are among its zone's. */
const census = (zones) =>
  ["bot", "human"]
    .map((noun) => counted(sum(zones.filter((zone) => !zone.parent).map((zone) => zone[`${noun}s`])), noun))
    .join(", ");

export function zones(app) {
  return {
    title: "Zones",
    load: () => get("dashboard/zones"),
    view({ zones: all, places, director }, { status }) {
      const most = Math.max(...all.map(crowd));
      const isShown = (zone) => app.query.all || crowd(zone) || zone.wanted;
      const region = ([key, name]) => {
        const own = all.filter((zone) => zone.region === key);
        const shown = own.filter(isShown).sort((a, b) => path(a).localeCompare(path(b)));
        const nobody = empty(status.unknown ? "Who is here is unknown" : "Nobody is here");
        return card(name, !status.unknown && census(own), shown.length ? zoneTable(shown, most) : nobody);
      };
      return [
        heading("Zones",
          director ? "The director draws bots to humans, and goes on for 10 minutes after they leave." : prose(DIRECTOR_OFF),
          checkbox("Show empty zones", Boolean(app.query.all), (on) => app.ask({ all: on && "yes" }))),
        h(".halves",
          Object.entries(REGIONS).map(region),
          places.length > 0 && card("Dungeons and other places", census(places), zoneTable(places, most))),
      ];
    },
  };
}

const path = ({ name, parent }) => (parent ? `${parent.name} ${name}` : name);

const zoneTable = (rows, most) =>
  table("zones", {
    Zone: ["wide", label],
    Levels: ["tight muted optional", (zone) => [...new Set(zone.levels?.split("-"))].join("–")],
    Crowd: ["bar optional", (zone) => meter(crowd(zone) / most, zone.faction)],
    Bots: ["figure", (zone) => figure(zone.bots)],
    Humans: ["figure", (zone) => (zone.humans ? chip("humans", number(zone.humans)) : figure(zone.humans))],
  }, rows, (zone) => zone.id);

const figure = (value) => (value ? number(value) : h("span.muted", value === null ? "?" : "–"));

const label = (zone) => [
  h("a", { href: address("roster", { zone: zone.parent?.id ?? zone.id, presence: "online" }) }, zone.name), " ",
  zone.faction && h("span.tag.optional", { class: zone.faction }, zone.faction),
  zone.enabled === false && h("span.tag", "disabled"),
  zone.parent && h(".muted", `Bots that were sent to this part of ${zone.parent.name}, and count there too.`),
  zone.wanted > 0 &&
    h(".muted", `${counted(zone.wanted, "bot")} wanted. `, zone.reason && sentence(zone.reason)),
];
