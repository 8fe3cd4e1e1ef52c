// Who plays together: humans in queues, parties of bots, teams and guilds.

import { get } from "../api.js";
import { confirmed } from "../dialog.js";
import { h } from "../dom.js";
import { capital, clock, counted, duration, number, words } from "../format.js";
import { ACTIVITIES } from "../members.js";
import {
  address, button, card, characterLink, chip, empty, field, heading, moment, prose, sentence, swatch,
} from "../widgets.js";

const WAITS_SHOWN = 8;
const PARTIES_SHOWN = 60;

const links = (names) => names.map((name, index) => [index > 0 && ", ", characterLink(name)]);
const unknown = () => empty("Unknown while the worldserver is out of sight");

export function groups(app) {
  function levers({ name, summoned, asked_at: asked }, mode) {
    async function summon(event) {
      event.preventDefault();
      const to = event.target.elements.to.value.trim();
      const body = h("p", "The team logs in, and joins that player's group at their side.");
      if (!(await confirmed({ mode, title: `Summon ${name} to ${to}?`, body, action: "Summon" }))) return;
      app.act(`${name} is asked to join ${to}`, "teams/summon", { team: name, to }, "team");
    }
    const dismiss = () => app.act(`${name} is asked to go home`, "teams/dismiss", { team: name }, "team");
    return h("form.filters", { onsubmit: summon },
      field(`Summon ${name} to`,
        h("input", { name: "to", required: true, maxlength: 24, placeholder: "A human's name" })),
      h("button", "Summon…"),
      button("Dismiss", dismiss, { off: !summoned && !asked }));
  }

  const teams = ({ teams: all, mode }) =>
    card("Teams", all.length > 0 && "online / members",
      all.length === 0
        ? empty("No teams", prose("Declare one under `teams`."))
        : h("ul.tally.ruled", all.map((team) =>
            h("li", { "data-key": team.name },
              h("a.name", { href: address("roster", { group: `team/${team.name}` }) }, team.name),
              h("span.count", `${number(team.online)} / ${number(team.members)}`),
              h("p.muted", sentence(team.because), team.summoned > 0 && `; ${team.summoned} summoned`),
              Object.entries({ "is awaited": team.awaited, "is left out": team.left_out }).map(([state, who]) =>
                Object.entries(who).map(([name, why]) => h("p.muted", characterLink(name), ` ${state}: ${why}`))),
              app.canAct && levers(team, mode)))));

  return {
    title: "Groups",
    load: () => Promise.all([get("dashboard/groups"), get("journal", { kind: "queue", limit: WAITS_SHOWN })]),
    view: ([found, { entries }], { status }) => [
      heading("Groups", "Queues, parties, teams and guilds."),
      h(".halves",
        h(".stack", card("Queues", null, status.unknown ? unknown() : queues(status, found)), waits(entries)),
        h(".stack", teams(status), guilds(status))),
      card("Parties", !status.unknown && `${number(found.parties.length)} now`,
        status.unknown ? unknown() : parties(found)),
    ],
  };
}

function queues({ queues: all }, { fills_queues: fills }) {
  if (all.length === 0) {
    const off = "Queues are not filled: `queues.dungeon_finder` and `queues.battlegrounds` turn that on.";
    return empty(fills ? "Nobody is waiting" : "Off", !fills && prose(off));
  }
  return h("ul.tally.ruled", all.map(({ name, humans, bots, coming, missing, problem, waiting_s: waited }) =>
    h("li", { "data-key": `${name} ${humans[0]}` },
      h("span", links(humans), ` · ${name}`),
      waited === null ? chip("good", "inside") : chip("busy", `waiting ${duration(waited)}`),
      h("p.muted", `${counted(bots.length, "bot")} serving, ${coming.length} coming, ${missing} missing`),
      problem && h("p.problem", sentence(problem)))));
}

const waits = (entries) =>
  card("Latest waits", null,
    entries.length === 0
      ? empty("No wait has ended yet")
      : h("ol.feed", entries.toReversed().map(({ id, time, name, reason }) =>
          h("li", { "data-key": id }, h("span.muted", moment(time)), h("span", characterLink(name), " ", reason)))));

const guilds = ({ guilds: all }) =>
  card("Guilds", null,
    all.length === 0
      ? empty("No guilds", prose("Declare one under `guilds`."))
      : h("ul.tally.ruled", all.map(({ name, members, leader, ours }) =>
          h("li", { "data-key": name },
            h("b.name", name), h("span.count", counted(members, "member")),
            h("p.muted", leader
              ? ["Led by ", characterLink(leader), !ours && ", a player, so it is only joined"]
              : "Not founded yet")))));

function parties({ parties: all, share }) {
  if (all.length === 0) return empty("No party is out", !share && prose("`parties: {share: 0.3}` has bots form them."));
  return [
    h("ul.tiles", all.slice(0, PARTIES_SHOWN).map(({ id, faction, goal, place, until, members }) =>
      h("li", { "data-key": id, class: faction },
        h("b", ACTIVITIES[goal.intent]), ` · ${place}`,
        h("p.muted", goal.zone_id > 0 && goal.zone !== place && `Bound for ${goal.zone}. `,
          `${capital(faction)}, until ${clock(until).slice(0, 5)}`),
        members.map((member) =>
          h("p", swatch(member.class.toLowerCase().replace(" ", "-")), characterLink(member.name),
            h("span.muted", ` ${member.level} ${words(member.role)}`), member.dead && h("span.tag.bad", "dead")))))),
    all.length > PARTIES_SHOWN && h("p.muted", prose(`These are the oldest. \`realmctl parties\` lists all.`)),
  ];
}
