// What is left to do, and the operator's two levers: approve and suspend.

import { get } from "../api.js";
import { confirmed } from "../dialog.js";
import { h } from "../dom.js";
import { subject } from "../entries.js";
import { capital, counted, duration, number, shortId, sum, words } from "../format.js";
import {
  button, card, change, chip, empty, heading, notice, numberedPager, sentence, table,
} from "../widgets.js";

const PAGE_SIZE = 50;
const TONES = { create: "good", login: "good", logout: "warn", retire: "bad", delete: "bad" };
const PULLED = { suspend: "the realm is suspended", resume: "the realm is resumed" };
const COLUMNS = {
  Step: ["tight", ({ kind, held }) => [
    chip(TONES[kind] ?? "busy", kind), held && h("span.tag.warn", "held"),
  ]],
  Name: ["tight", subject],
  Pool: ["tight muted", (step) => step.pool && words(step.pool)],
  Why: ["wide", why],
};

export function plan(app) {
  async function load() {
    const page = Math.max(Number.parseInt(app.query.page) || 1, 1);
    const read = (wanted) => get("plan", { limit: PAGE_SIZE, offset: (wanted - 1) * PAGE_SIZE });
    const [found, { retries }] = await Promise.all([read(page), get("dashboard/troubles")]);
    // A plan shrinks as it is carried out, and can end before the page that was open.
    const pages = Math.max(Math.ceil(found.total / PAGE_SIZE), 1);
    return { ...(page > pages ? await read(pages) : found), page: Math.min(page, pages), pages, retries };
  }

  /** The id is the one that was on show, so a change that arrives meanwhile stays held. */
  function awaiting(title, id, reasons, mode, more) {
    const list = () => reasons.map((reason) => h("p", sentence(reason), "."));
    const question = { mode, title: `Approve ${id}?`, body: list(), action: "Approve" };
    const approve = async () => (await confirmed(question)) && app.act(`${id} is approved`, "approve", { id }, "approve");
    return h(".card.held.warn", { "data-key": id },
      h("header", h("h2", title), h("code.aside", id)),
      h(".reasons", list()),
      h(".controls",
        app.canAct
          ? button("Approve…", approve, { kind: "primary" })
          : h("p.muted", "An operator has to approve this."),
        more));
  }

  function steps({ actions, total, page, pages, estimated_s: estimate, stall, blocked }, status) {
    if (total === 0) {
      if (status.unknown) return h(".card", empty("Unknown", "What is left can be told once the world is in view."));
      return h(".card", stall || blocked.length > 0
        ? empty("No step can be planned", "See above for what stands in the way.")
        : empty("No changes", status.converged ? "The realm is as declared." : "Nothing more is planned."));
    }
    const pace = estimate > 0 && !status.suspended ? `, about ${duration(estimate)}` : "";
    return h(".card",
      numberedPager(`${counted(total, "step")}${pace}`, { page, pages }, app),
      table("steps", COLUMNS, actions, (step) => `${step.kind} ${step.name}`));
  }

  return {
    title: "Plan",
    load,
    view(shown, { status, realm }) {
      const { id, held, hold_reasons: reasons, stall, blocked, notes, routine } = shown;
      const lever = status.suspended ? "resume" : "suspend";
      const chores = Object.entries(routine).map(([kind, count]) => `${number(count)} ${kind}`);
      // The notes begin with what is blocked.
      const remarks = notes.slice(blocked.length);
      // Held steps come after all the others.
      const firstHeld = Math.floor(sum(Object.values(status.pending)) / PAGE_SIZE) + 1;
      const toHeld = firstHeld > shown.page &&
        button("Show the held steps", () => app.ask({ page: firstHeld }));
      return [
        heading("Plan",
          ["Every step from the realm as it is to revision ", h("code", shortId(shown.revision)), "."],
          app.canAct &&
            button(capital(lever), () => app.act(PULLED[lever], lever, {}, lever), { kind: status.suspended && "primary" })),
        held && awaiting("Held for approval", id, reasons, status.mode, toHeld),
        stall && awaiting("Stalled", stall.id, [stall.message, stall.hint], status.mode),
        blocked.map(({ name, message, hint }) =>
          notice("bad", `${name} is blocked`, sentence(`${message}; ${hint}`))),
        shown.retries.length > 0 && putOff(shown.retries, realm),
        remarks.length > 0 && notice("quiet", "Notes", remarks.map((note) => h("p", sentence(note)))),
        steps(shown, status),
        chores.length > 0 && h("p.muted", `Routine work, which is not drift: ${chores.join(", ")}.`),
      ];
    },
  };
}

const putOff = (retries, { now }) =>
  card("Failing or waiting", null, table("steps", {
    Step: ["tight", ({ kind, failures }) => chip(failures ? "bad" : "warn", kind)],
    Name: ["tight", subject],
    Why: ["wide", ({ reason }) => sentence(reason)],
    Tries: ["tight muted", ({ failures, until }) =>
      [failures > 0 && `${counted(failures, "failure")}; `, until > now ? `again in ${duration(until - now)}` : "due"]],
  }, retries, ({ kind, name }) => `${kind} ${name}`));

function why({ name, reason, irreversible, character: made, changes = [] }) {
  return [
    reason,
    irreversible && h("span.tag.bad", "can't be undone"),
    made &&
      h(".muted", made.name !== name && `Replaced by ${made.name}. `,
        `Level ${made.level} ${made.race} ${made.spec} ${made.class}`),
    changes.map((each) => change(each.field, each.old, each.new)),
  ];
}
