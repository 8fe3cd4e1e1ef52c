// The operator lane: a command is sent, confirmed unless it only reads, and followed.

import { attempt, verify } from "../actions.js";
import { get, send } from "../api.js";
import { confirmed } from "../dialog.js";
import { h } from "../dom.js";
import { outcome } from "../entries.js";
import { clock, valueText } from "../format.js";
import { card, empty, field, heading, select, sentence } from "../widgets.js";

const NO_ANSWER = "No answer came, so it may have run. Don't send it again: the journal is being checked.";
const KEPT = 50;
const LANES = {
  command: {
    label: "Console command",
    example: "announce The realm restarts at midnight.",
    help: "The Lua bridge queues it, and sees neither its output nor whether it worked. SOAP does.",
  },
  soap: {
    label: "GM command by SOAP",
    example: "server info",
    help: "The server's own answer is shown. It needs `REALMCTL_SOAP_URL` and a GM account.",
  },
  json: {
    label: "ALE call, as JSON",
    example: '{"kind": "player", "player": "Zaku", "method": "GetHealth"}',
    help: "Any body that `POST /api/ale/operator` takes.",
  },
};

// Newest first. It lasts as long as the document; the journal has the lasting record.
const transcript = [];
let sent = 0;

export function operatorConsole(app) {
  // SOAP is the only way to learn whether a command worked.
  const laneIn = (realm) => (Object.hasOwn(LANES, app.query.lane) ? app.query.lane : realm.soap ? "soap" : "command");
  let recalled = -1;

  async function submit(event, realm, mode) {
    event.preventDefault();
    const input = event.target.elements.command;
    const text = input.value.trim();
    if (!text) return;
    const line = { key: (sent += 1), time: Date.now() / 1000, text, state: "pending" };
    transcript.unshift(line);
    transcript.splice(KEPT);
    input.value = "";
    recalled = -1;
    app.draw();
    Object.assign(line, await run(laneIn(realm), text, mode));
    app.refresh();
  }

  function recall(event) {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || recalled + step < -1 || recalled + step >= transcript.length) return;
    event.preventDefault();
    recalled += step;
    event.target.value = transcript[recalled]?.text ?? "";
  }

  function prompt(realm, mode) {
    const lane = laneIn(realm);
    const labels = Object.fromEntries(Object.entries(LANES).map(([key, { label }]) => [key, label]));
    return h(".card",
      h("form.prompt.filters", { onsubmit: (event) => submit(event, realm, mode) },
        select("Send as", labels, lane, (value) => app.ask({ lane: value })),
        field("Command",
          h("input", {
            name: "command", placeholder: LANES[lane].example, onkeydown: recall,
            autocomplete: "off", autocapitalize: "off", spellcheck: "false",
          })),
        h("button.primary", "Send")),
      h("p.muted", sentence(LANES[lane].help), " The up arrow brings back an earlier command."));
  }

  return {
    title: "Console",
    load: () => Promise.all(transcript.filter((line) => line.tried && !line.done).map(follow)),
    view: (_, { status, realm }) => [
      heading("Console", "Commands go straight to the worldserver, and each is journalled."),
      app.canAct
        ? [prompt(realm, status.mode), card("Answers", null, h("", { role: "log" }, answers()))]
        : h(".card", empty("For operators only", "Sign in with the operator's token to send commands.")),
    ],
  };
}

/** Gives what the line is to show, and the operation's `id` if there is one to follow. */
async function run(lane, text, mode) {
  let body, caution;
  try {
    body = lane === "json" ? JSON.parse(text) : { kind: lane, command: text };
    caution = await send("POST", "dashboard/caution", body);
  } catch (error) {
    return { state: "failed", error: error.message };
  }
  if (caution.question) {
    const warning = [h("pre", text), h("p", sentence(caution.question), ".")];
    const question = { mode, title: "Run this command?", body: warning, action: "Run it" };
    if (!(await confirmed(question))) return { state: "cancelled" };
  }
  const tried = await attempt("ale/operator", { ...body, confirm: true }, ["gm", "ale"]);
  return { tried, onlyQueued: caution.only_queued };
}

async function follow(line) {
  const { tried } = line;
  await verify(tried);
  if (tried.state === "refused") return Object.assign(line, { state: "failed", error: tried.error, done: true });
  if (tried.state === "unknown") return Object.assign(line, { state: "unknown", error: NO_ANSWER });
  // The next refresh asks again, and the prompt stays usable meanwhile.
  const found = await get(`operations/${tried.answer?.id ?? tried.entry.operation}`).catch(() => line);
  const { state, done, result, error } = found;
  return Object.assign(line, { state: line.onlyQueued && state === "succeeded" ? "queued" : state, done, result, error });
}

function answers() {
  if (transcript.length === 0) return empty("Nothing has been sent from this tab");
  return h("ol.transcript", transcript.map(({ key, time, text, state, result, error }) =>
    h("li", { "data-key": key },
      h("header", h("code", text), outcome(state), h("time.muted", clock(time))),
      result != null && h("pre", valueText(result)),
      error && h("pre.problem", error))));
}
