// The realm at a glance.

import { get } from "../api.js";
import { chart } from "../chart.js";
import { h } from "../dom.js";
import { feed, TOLD } from "../feed.js";
import { dateOf, duration, number, shortId, sum, words } from "../format.js";
import { condition } from "../notices.js";
import {
  address, card, chip, empty, facts, heading, meter, prose, segments, sentence, swatch,
} from "../widgets.js";

const SPANS = { "15m": "15 min", "2h": "2 h", "24h": "24 h" };
const POPULATION = [
  { field: "alliance", label: "Alliance", area: true },
  { field: "horde", label: "Horde", area: true },
  { field: "others", label: "Other bots", area: true },
  { field: "humans", label: "Humans" },
  { field: "target", label: "Target" },
];
const TICK = [{ field: "tick_ms", label: "Longest world tick", area: true }];
// For each condition: its words and tone when true, then when false.
const CONDITIONS = {
  Ready: ["Ready", "good", "Not ready", "warn"],
  Reconciling: ["Reconciling", "busy", "Not reconciling", "quiet"],
  Stalled: ["Stalled", "bad", "Not stalled", "good"],
  SourceValid: ["Source valid", "good", "Source not valid", "bad"],
  BridgeConnected: ["Bridge connected", "good", "Bridge not connected", "bad"],
  ControlPlaneFault: ["Control plane fault", "bad", "No fault", "good"],
};
// For the reasons whose message doesn't say what to do.
const NEXT_STEPS = {
  Throttled: "`loader.max_world_diff_ms` sets the limit.",
  ActionFailing: "The plan shows each failing step.",
  Fight: "Find what else manages this bot; `realmctl doctor` checks Playerbots' settings.",
  NothingApplied: "`realmctl validate` checks the realm files.",
};
const EVENTS_READ = 200;

export function overview(app) {
  let cursor = null;
  const span = () => (Object.hasOwn(SPANS, app.query.span) ? app.query.span : "15m");

  function point(time) {
    cursor = time;
    app.draw();
  }

  function charts(history, unseen) {
    const spans = segments("Time span", SPANS, span(), (value) => app.ask({ span: value }));
    return card("Population", spans,
      history.samples.length === 0
        ? empty("No readings in this span", "The charts fill while the worldserver's bridge is connected.")
        : [
            chart({ name: "Population", history, series: POPULATION, unseen, cursor, point }),
            chart({ name: "World tick", history, series: TICK, unit: " ms", unseen, cursor, point }),
          ]);
  }

  return {
    title: "Overview",
    load: () =>
      Promise.all([
        get("dashboard/history", { span: span() }),
        // The overview matters most when the store is down, so it doesn't go down with it.
        get("events", { kind: TOLD, limit: EVENTS_READ }).then(({ events }) => events, (error) => error),
        get("dashboard/troubles").then(({ pools }) => pools, () => ({})),
      ]),
    view([history, events, reasons], { status, realm }) {
      return [
        heading("Overview", headline(status)),
        figures(status, realm),
        h(".columns",
          h(".stack", charts(history, Boolean(status.unknown)), card("In the world", null, feed(events))),
          h(".stack", pools(status, reasons), conditions(status, realm), revision(status, realm))),
      ];
    },
  };
}

const seesWorld = (status) => condition(status, "BridgeConnected").status;

function reading({ type, status }) {
  const all = CONDITIONS[type];
  return status ? all.slice(0, 2) : all.slice(2);
}

const isOff = ({ online, target }) => online !== null && online !== target;

function headline(status) {
  const [ready, working] = ["Ready", "Reconciling"].map((type) => condition(status, type));
  const off = Object.entries(status.pools).filter(([, pool]) => isOff(pool)).map(([name]) => words(name));
  // Ready says that no step is left, which the realm file can make true of a pool far off its target.
  if (ready.status && off.length > 0) {
    return [chip("warn", "Off target"), ` ${off.join(", ")}: no step is left to take, and Pools says why`];
  }
  const [text, tone] = reading(working.status && working.reason === ready.reason ? working : ready);
  return [chip(tone, text), " ", sentence(ready.message), NEXT_STEPS[ready.reason] && prose(`. ${NEXT_STEPS[ready.reason]}`)];
}

function figures(status, realm) {
  const { online, pace } = status;
  const steps = sum(Object.values(status.pending));
  const slowed = pace.slowdown > 1;
  const figure = (label, value, note, href) =>
    h(href ? "a.figure-card" : ".figure-card", { href },
      h("span.label", label), h("b", value), h("span.muted", note));
  // With no plan, the status counts nobody, which is not to say that nobody is there.
  if (Object.keys(status.pools).length === 0) {
    return h(".card", empty("The population is unknown", "The conditions below say why."));
  }
  const unless = (note) => (status.unknown ? "Unknown while the world is out of sight" : note);
  const humansNote = unless(online.humans > 0 ? "See who, and where" : "Nobody is playing");
  const pooled = sum(Object.values(status.pools).map((pool) => pool.online));
  return h(".figures",
    figure("Bots online", number(online.bots), unless(`${number(pooled)} of them in pools`),
      address("roster", { presence: "online" })),
    figure("Humans online", number(online.humans), humansNote, address("roster", { group: "human" })),
    figure("World tick",
      pace.tick_ms === null ? number(null) : [number(pace.tick_ms), h("small", " ms")],
      slowed
        ? `Logins are ${pace.slowdown} times slower`
        : realm.tick_limit_ms && `The limit is ${number(realm.tick_limit_ms)} ms`),
    figure("Steps to go", number(status.unknown ? null : steps),
      status.held ? "More are held for approval" : unless(`${number(status.in_flight)} in flight`),
      address("plan")));
}

function pools(status, reasons) {
  const rows = Object.entries(status.pools).map(([name, { target, online, saved }]) =>
    h("li", { "data-key": name },
      h("a", { href: address("roster", { group: name }) }, words(name)),
      h("span.muted", `${number(saved)} saved`),
      h("span.count", h("b", number(online)), ` / ${number(target)}`),
      meter(online / target, name.split("/")[0]),
      reasons[name]?.map((reason) => h("p", { class: isOff({ online, target }) ? "warn" : "quiet" }, sentence(reason.replace(`${name} `, "it "))))));
  return card("Pools", "online / target",
    rows.length ? h("ul.pools", rows) : empty("Unknown"));
}

function conditions(status, realm) {
  return card("Conditions", null, h("ul.conditions", status.conditions.map((each) => {
    const [text, tone] = reading(each);
    return h("li", { "data-key": each.type },
      h("span", swatch(tone), text),
      h("span.muted", `for ${duration(realm.now - dateOf(each.since) / 1000)}`),
      each.type !== "Ready" && each.message && h("p.muted", sentence(each.message)));
  })));
}

function revision(status, realm) {
  const { revision: applied, attempted_revision: attempted, bridge } = status;
  const commit = realm.revision?.id === applied ? realm.revision : {};
  return card("Revision", null, facts({
    Applied: applied ? h("code", shortId(applied)) : "None yet",
    Commit: commit.subject,
    Author: commit.author,
    "Not applied": attempted !== applied && attempted && h("code", shortId(attempted)),
    Worldserver: seesWorld(status) && `up for ${duration(realm.now - bridge.started_at)}`,
  }));
}
