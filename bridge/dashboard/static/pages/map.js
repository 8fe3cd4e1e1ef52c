// The world, a continent or a zone, with who is there now or is planned to be at an hour of today.

import { get } from "../api.js";
import { h } from "../dom.js";
import { counted, number, sum, twoDigits } from "../format.js";
import { ACTIVITIES, REGIONS } from "../members.js";
import { scatter, sheet } from "../sheet.js";
import { terrain } from "../terrain.js";
import {
  address, button, card, characterLink, empty, heading, segments, sentence, swatch,
} from "../widgets.js";

const FIELDS = ["name", "zone", "side", "activity", "level", "party"];
const SIDES = { alliance: "Alliance", horde: "Horde", others: "Other bots", humans: "Humans" };
const COLOURS = { "": "Faction", activity: "Activity" };
const LISTED = 60;

// The land takes a moment to work out, and changes only with the realm file.
let land = {};

export function map(app) {
  const { query } = app;
  const at = (place) => address("map", { hour: query.hour, colour: query.colour, ...place });

  async function load() {
    const found = await get("dashboard/map", { hour: query.hour });
    if (land.revision !== found.revision) {
      const zones = terrain((await get("dashboard/atlas")).zones);
      land = { revision: found.revision, zones, byId: new Map(zones.map((zone) => [zone.id, zone])) };
    }
    const people = found.people.map((row) => Object.fromEntries(FIELDS.map((field, i) => [field, row[i]])));
    return { ...found, people, byZone: Map.groupBy(people, (x) => x.zone), dots: scatter(people, land.byId) };
  }

  function clock({ hour, timezone }) {
    const chosen = query.hour ? Number(query.hour) : null;
    const text = chosen === null ? "Now" : `Planned for ${twoDigits(chosen)}:00`;
    const oninput = (event) => app.ask({ hour: event.target.value });
    return h(".hour",
      h("label", h("span", h("b", text), h("span.muted", ` · ${timezone ?? "the controller's time"}`)),
        h("input", {
          type: "range", min: 0, max: 23, value: chosen ?? hour, oninput,
          "aria-label": "Hour of today", "aria-valuetext": text,
        })),
      button("Back to now", (event) => {
        event.target.parentNode.querySelector("input").value = hour;
        app.ask({ hour: null });
      }, { off: chosen === null }));
  }

  function view(found, { status }) {
    const { byZone, dots, planned_for: planned } = found;
    const zone = land.byId.get(Number(query.zone));
    const region = zone?.region ?? (Object.hasOwn(REGIONS, query.region) ? query.region : "");
    const scale = zone ? "zone" : region ? "region" : "world";
    const drawn = land.zones.filter((each) => !region || each.region === region);
    const focus = zone ? [zone] : drawn;
    const known = planned !== null || !status.unknown;
    const crowd = (each) => byZone.get(each.id) ?? [];
    const here = scale === "world" ? found.people : focus.flatMap(crowd);
    const onMap = (each) => each.parent?.id ?? each.id;
    const lacking = found.zones.filter((each) =>
      planned === null && each.short > 0 && focus.includes(land.byId.get(onMap(each))));
    const colour = query.colour === "activity" ? "activity" : "side";
    const busiest = (zones) => zones.toSorted((a, b) => crowd(b).length - crowd(a).length);
    const labels = scale === "world"
      ? Object.entries(REGIONS).map(([key, text]) => ({ key, text, href: at({ region: key }), ...above(key) }))
      : busiest(drawn.filter((each) => each !== zone))
          .map(({ id, name, x, y }) => ({ key: id, text: name, href: at({ zone: id }), x, y }));
    const title = zone?.name ?? REGIONS[region] ?? "The world";

    function open(id, dot) {
      if (dot) location.hash = address("character", { name: dot.name });
      else if (id) location.hash = at(region ? { zone: id } : { region: land.byId.get(id).region });
    }

    return [
      heading("Map", "The server tells who is in which zone. Where a dot stands within it is only a drawing.",
        segments("Colour by", COLOURS, query.colour ?? "", (value) => app.ask({ colour: value }))),
      h(".columns.atlas",
        h(".card",
          segments("Continent", { "": "World", ...REGIONS }, zone ? null : region,
            (value) => (location.hash = at({ region: value }))),
          clock(found),
          sheet({
            zones: drawn, focus, scale, colour, labels, open, short: new Set(lacking.map(onMap)),
            dots: dots.filter((dot) => !region || land.byId.get(dot.zone).region === region),
            summary: `${title}: ${known ? counted(here.length, "character") : "who is here is unknown"}`,
          }),
          known && legend(here, colour, lacking.length > 0),
          planned !== null && h("p.muted",
            "By the schedules and each bot's day plan. The director, parties and humans change it as it comes.",
            found.unplanned > 0 && ` ${counted(found.unplanned, "more bot")} will be due, with no day plan yet.`)),
        h(".stack",
          shortfalls(lacking, (each) => at({ zone: onMap(each) })),
          card(title, known && counted(here.length, "character"),
            !known
              ? empty("Who is here is unknown", "The notice above says why. The slider still shows the plan.")
              : zone
                ? residents(here, zone, planned)
                : zoneList(busiest(focus).filter((each) => region || crowd(each).length), crowd, at)),
          scale === "world" && beyond(found))),
    ];
  }

  return { title: "Map", load, view };
}

function above(region) {
  const zones = land.zones.filter((zone) => zone.region === region);
  const top = Math.min(...zones.flatMap((zone) => zone.cells.map((cell) => cell.y)));
  return { x: sum(zones.map((zone) => zone.x)) / zones.length, y: top - 700 };
}

function legend(people, colour, anyShort) {
  const counts = Map.groupBy(people, (each) => (each.side === "humans" ? "humans" : each[colour]));
  const names = colour === "side" ? SIDES : { ...ACTIVITIES, humans: SIDES.humans };
  const parties = people.filter((each) => each.party === each.name).length;
  return h("p.legend",
    Object.entries(names).map(([key, name]) =>
      counts.has(key) && h("span", swatch(key), name, " ", h("b", number(counts.get(key).length)))),
    parties > 0 && h("span", h("span.ring"), "Parties ", h("b", number(parties))),
    anyShort && h("span", swatch("warn"), "Short of bots"));
}

const shortfalls = (zones, link) =>
  zones.length > 0 && card("Short of bots", null, h("ul.tally", zones.map((zone) =>
    h("li", { "data-key": zone.id },
      h("a", { href: link(zone) }, zone.name),
      h("span.count", `${number(zone.wanted - zone.short)} / ${number(zone.wanted)}`),
      h("p.muted", sentence(zone.reason))))));

const zoneList = (zones, crowd, at) =>
  zones.length === 0
    ? empty("Nobody is here")
    : h("ul.tally.scrolling", zones.map((zone) => {
        const humans = crowd(zone).filter(({ side }) => side === "humans").length;
        return h("li", { "data-key": zone.id },
          h("span", h("a", { href: at({ zone: zone.id }) }, zone.name),
            humans > 0 && h("span.tag.humans", counted(humans, "human"))),
          h("span.count", number(crowd(zone).length)));
      }));

function residents(people, zone, planned) {
  if (people.length === 0) return empty("Nobody is here");
  const rank = ({ side, party, name }) => `${side === "humans" ? 0 : party ? 1 : 2} ${party} ${name}`;
  const shown = people.toSorted((a, b) => rank(a).localeCompare(rank(b))).slice(0, LISTED);
  return [
    h("ul.tally.scrolling", shown.map(({ name, side, level, activity, party }) =>
      h("li", { "data-key": name },
        h("span", swatch(side), characterLink(name), h("span.muted", ` ${level}`), party && h("span.tag", "party")),
        h("span.muted", ACTIVITIES[activity])))),
    planned === null &&
      h("p", h("a", { href: address("roster", { zone: zone.id, presence: "online" }) }, "All of them in the roster")),
  ];
}

function beyond({ byZone, places, planned_for: planned }) {
  const all = [...byZone].filter(([id]) => !land.byId.has(id));
  const link = (id) => planned === null && address("roster", { zone: id, presence: "online" });
  return all.length > 0 && card("Off the map", null, h("ul.tally", all.map(([id, people]) =>
    h("li", { "data-key": id },
      h("a", { href: link(id) }, places[id] || "Between places"), h("span.count", number(people.length))))));
}
