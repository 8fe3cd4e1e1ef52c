// One character: who it is, its day, what it remembers, and what has been done to it.

import { get } from "../api.js";
import { h } from "../dom.js";
import { entryTable } from "../entries.js";
import { capital, day as dayText, words } from "../format.js";
import { classColour, stateChip } from "../members.js";
import { timeline } from "../timeline.js";
import {
  address, card, characterLink, chip, empty, facts, meter, moment, notice, sentence,
} from "../widgets.js";

export function character({ query: { name = "" } }) {
  return {
    title: name || "Character",
    load: () => Promise.all([get("dashboard/character", { name }), get("journal", { name, limit: 30 })]),
    view([{ why, member, profile, day, memories, relationships }, { entries }]) {
      const history = card("History",
        h("a", { href: address("journal", { name: why.name, routine: "yes" }) }, "All in the journal"),
        entries.length > 0
          ? entryTable(latestOfEach(entries), { named: false })
          : empty("realmctl has done nothing to this character"));
      return [
        banner(why, member, profile),
        why.waits_for.length > 0 &&
          notice("busy", "Waits for", why.waits_for.map((text) => h("p", sentence(text)))),
        profile && [
          card("The day", dateline(day), timeline(day)),
          h(".halves",
            h(".stack", about(why, profile), bonds(relationships)),
            h(".stack", personality(profile), recollections(memories))),
        ],
        history,
      ];
    },
  };
}

const dateline = ({ date, timezone }) =>
  `${dayText(`${date}T12:00`)}, ${timezone ?? "the controller's time"}`;

/** An operation leaves an entry for each state that it passes through. */
function latestOfEach(entries) {
  const steps = Map.groupBy(entries.toReversed(), (entry) => entry.operation ?? entry.id);
  return [...steps.values()].map(([latest]) => latest);
}

function banner(why, member, profile) {
  const kind = [
    why.level && `Level ${why.level}`, member?.race, profile?.spec, member?.class_name,
  ].filter(Boolean).join(" ");
  return h("header.banner",
    h(".portrait", { class: member && classColour(member), "aria-hidden": "true" },
      h("span", [...why.name][0])),
    h("",
      h("h1", why.name),
      h("p.lede", kind, why.zone && ` · ${why.zone}`),
      h("p.chips",
        member?.faction && chip(member.faction, capital(member.faction)),
        member && stateChip(member),
        why.protected && chip("warn", "Plot armor"),
        h("span.muted", capital(why.owner)))));
}

const about = (why, profile) =>
  card("Profile", null,
    profile.background && h("p.story", profile.background),
    facts({
      Vocation: capital(profile.vocation),
      Origin: capital(profile.origin),
      Role: capital(profile.role),
      Home: profile.home_zone,
      "Favourite zone": profile.favourite_zone,
      "Stays in": profile.zone,
      Professions: profile.professions.join(", "),
      Companions: Object.keys(profile.companions).join(", "),
      Gear: capital(profile.gear.quality),
      "Recruitable by": capital(profile.recruitable_by),
      "Declared at": why.wanted_by && h("code", why.wanted_by),
    }));

const gauge = (label, share, kind, value, note) =>
  h("li", h("span", label), meter(share, kind), h("span.count", value), note && h("p.muted", note));

const personality = (profile) =>
  card("Personality", null, h("ul.gauges",
    Object.entries(profile.personality).map(([trait, value]) =>
      gauge(words(trait), value, null, value.toFixed(2)))));

const bonds = (all) =>
  card("Relationships", null,
    all.length === 0
      ? empty("No ties yet")
      : h("ul.gauges", all.map(({ other, affinity, note, inferred }) =>
          gauge([characterLink(other), inferred && h("span.tag", "inferred")],
            Math.abs(affinity), affinity < 0 ? "bad" : "good",
            `${affinity < 0 ? "−" : "+"}${Math.abs(affinity).toFixed(2)}`, note))));

const recollections = (memories) =>
  card("Memories", memories.length > 0 && "newest first",
    memories.length === 0
      ? empty("Nothing is remembered yet", "Identities remember who talks to them and travels with them.")
      : h("ol.feed.scrolling", { tabindex: 0, "aria-label": "Memories, newest first" },
          memories.map(({ time, text }) =>
            h("li", { "data-key": time }, h("span.muted", moment(time)), h("span", text)))));
