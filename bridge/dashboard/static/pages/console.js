// The operator lane: a command is sent, confirmed if the service asks for that, and followed.

import { get, send } from "../api.js";
import { confirmed } from "../dialog.js";
import { h } from "../dom.js";
import { outcome } from "../entries.js";
import { clock, valueText } from "../format.js";
import { card, empty, field, heading, select, sentence } from "../widgets.js";

const NEEDS_CONFIRMATION = 428;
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
    help: "It needs `REALMCTL_SOAP_URL` and a GM account.",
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
  const lane = () => (Object.hasOwn(LANES, app.query.lane) ? app.query.lane : "command");
  let recalled = -1;

  async function submit(event, mode) {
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
    Object.assign(line, await run(lane(), text, mode));
    app.refresh();
  }

  function recall(event) {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || recalled + step < -1 || recalled + step >= transcript.length) return;
    event.preventDefault();
    recalled += step;
    event.target.value = transcript[recalled]?.text ?? "";
  }

  function prompt(mode) {
    const labels = Object.fromEntries(Object.entries(LANES).map(([key, { label }]) => [key, label]));
    return h(".card",
      h("form.prompt.filters", { onsubmit: (event) => submit(event, mode) },
        select("Send as", labels, lane(), (value) => app.ask({ lane: value })),
        field("Command",
          h("input", {
            name: "command", placeholder: LANES[lane()].example, onkeydown: recall,
            autocomplete: "off", autocapitalize: "off", spellcheck: "false",
          })),
        h("button.primary", "Send")),
      h("p.muted", sentence(LANES[lane()].help), " The up arrow brings back an earlier command."));
  }

  return {
    title: "Console",
    load: () => Promise.all(transcript.filter((line) => line.id && !line.done).map(follow)),
    view: (_, { status }) => [
      heading("Console", "Commands go straight to the worldserver, and each is journalled."),
      app.canAct
        ? [prompt(status.mode), card("Answers", null, h("", { role: "log" }, answers()))]
        : h(".card", empty("For operators only", "Sign in with the operator's token to send commands.")),
    ],
  };
}

async function run(lane, text, mode) {
  try {
    const body = lane === "json" ? JSON.parse(text) : { kind: lane, command: text };
    const post = (confirm) => send("POST", "ale/operator", { ...body, confirm });
    return await post(false).catch(async (error) => {
      if (error.status !== NEEDS_CONFIRMATION) throw error;
      const warning = [h("pre", text), h("p", sentence(error.cause), ".")];
      const question = { mode, title: "Run this command?", body: warning, action: "Run it" };
      return (await confirmed(question)) ? post(true) : { state: "cancelled" };
    });
  } catch (error) {
    if (error.status !== 0) return { state: "failed", error: error.message };
    return { state: "unknown", error: "No answer came. Check the journal before you send it again." };
  }
}

async function follow(line) {
  // The next refresh asks again, and the prompt stays usable meanwhile.
  const { state, done, result, error } = await get(`operations/${line.id}`).catch(() => line);
  Object.assign(line, { state, done, result, error });
}

function answers() {
  if (transcript.length === 0) return empty("Nothing has been sent from this tab");
  return h("ol.transcript", transcript.map(({ key, time, text, state, result, error }) =>
    h("li", { "data-key": key },
      h("header", h("code", text), outcome(state), h("time.muted", clock(time))),
      result != null && h("pre", valueText(result)),
      error && h("pre.problem", error))));
}
