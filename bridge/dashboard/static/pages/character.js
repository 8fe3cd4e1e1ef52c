// One character: who it is, its day, what it remembers, and what has been done to it.

import { get } from "../api.js";
import { h } from "../dom.js";
import { entryTable } from "../entries.js";
import { capital, day as dayText, words } from "../format.js";
import { ACTIVITIES, classColour, stateChip } from "../members.js";
import { timeline } from "../timeline.js";
import {
  address, card, characterLink, chip, empty, facts, meter, moment, notice, sentence,
} from "../widgets.js";

export function character({ query: { name = "" } }) {
  return {
    title: name || "Character",
    load: () => Promise.all([get("dashboard/character", { name }), get("dashboard/journal", { name, limit: 30 })]),
    view([{ why, now, member, profile, day, memories, relationships, whispers_hidden: hidden }, { entries }]) {
      const history = card("History",
        h("a", { href: address("journal", { name: why.name, routine: "yes" }) }, "All in the journal"),
        entries.length > 0
          ? entryTable(entries.toReversed(), { named: false })
          : empty("realmctl has done nothing to this character"));
      return [
        banner(why, member, now),
        present(why, now),
        why.waits_for.length > 0 &&
          notice("busy", "Waits for", why.waits_for.map((text) => h("p", sentence(text)))),
        profile && [
          card("The day's plan", dateline(day), timeline(day)),
          h(".halves",
            h(".stack", about(why, profile), bonds(relationships)),
            h(".stack", personality(profile), conversations(memories, hidden), recollections(memories.filter(({ speech }) => !speech)))),
        ],
        history,
      ];
    },
  };
}

const dateline = ({ date, timezone }) =>
  `${dayText(`${date}T12:00`)}, ${timezone ?? "the controller's time"}`;

function present(why, now) {
  if (why.online === null) return card("Now", null, empty("Unknown while the worldserver is out of sight"));
  const wanted = why.place ? `its place is ${why.place}` : why.schedule ?? (now?.declared && `the realm file has it ${now.declared}`);
  const { party, queue } = why;
  return card("Now", null, facts({
    Doing: now ? [ACTIVITIES[now.activity], now.place && ` · ${now.place}`] : "Offline",
    "Because of": why.held_by && capital(why.held_by),
    [now ? "Online because" : "Standing"]: wanted && sentence(wanted),
    Queue: queue?.summary,
    Party: party?.members.map(({ name }, index) => [index > 0 && ", ", characterLink(name)]),
    Team: why.teams.join(", "),
    Guild: why.guild && `${why.guild}, rank ${why.guild_rank}`,
  }));
}

function banner(why, member, now) {
  const kind = [
    why.level && `Level ${why.level}`, member?.race, member?.spec, member?.class_name,
  ].filter(Boolean).join(" ");
  return h("header.banner",
    h(".portrait", { class: member && classColour(member), "aria-hidden": "true" },
      h("span", [...why.name][0])),
    h("",
      h("h1", why.name),
      h("p.lede", kind, now ? now.place && ` · ${now.place}` : why.zone && ` · last saved in ${why.zone}`),
      h("p.chips",
        member?.faction && chip(member.faction, capital(member.faction)),
        stateChip(member ?? { state: why.online === null ? "unknown" : "offline" }),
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

function conversations(memories, hidden) {
  const threads = [...Map.groupBy(memories.filter(({ speech }) => speech), ({ other }) => other)];
  return card("Conversations", hidden && "whispers are hidden from viewers",
    threads.length === 0
      ? empty("No talk to show")
      : h(".scrolling", { tabindex: 0, role: "group", "aria-label": "Conversations, the latest first" },
          threads.map(([other, lines]) =>
            h("section", { "data-key": other },
              h("h3", h("span", "With ", characterLink(other))),
              h("ol.talk", lines.toReversed().map(({ time, kind, text }) =>
                h("li", { class: kind === "reply" && "own" }, text, " ", h("span.muted", moment(time)))))))));
}

const recollections = (memories) =>
  card("Memories", memories.length > 0 && "newest first",
    memories.length === 0
      ? empty("Nothing is remembered yet", "Identities remember who talks to them and travels with them.")
      : h("ol.feed.scrolling", { tabindex: 0, "aria-label": "Memories, newest first" },
          memories.map(({ time, text }) =>
            h("li", { "data-key": time }, h("span.muted", moment(time)), h("span", text)))));
