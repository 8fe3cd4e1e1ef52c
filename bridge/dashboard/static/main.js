// Signs in, follows the address, and keeps the open page fresh.
//
// A page is a function of `app` that returns `{title, load(), view(data, world)}`.

import { attempt, verify } from "./actions.js";
import { get, send } from "./api.js";
import { h, patch } from "./dom.js";
import { backups } from "./pages/backups.js";
import { calendar } from "./pages/calendar.js";
import { character } from "./pages/character.js";
import { operatorConsole } from "./pages/console.js";
import { groups } from "./pages/groups.js";
import { journal } from "./pages/journal.js";
import { map } from "./pages/map.js";
import { overview } from "./pages/overview.js";
import { plan } from "./pages/plan.js";
import { roster } from "./pages/roster.js";
import { shape } from "./pages/shape.js";
import { zones } from "./pages/zones.js";
import { shell } from "./shell.js";
import { signIn } from "./signin.js";
import { restoreTheme } from "./theme.js";
import { address, empty, heading, sentence } from "./widgets.js";

const PAGES = {
  overview, map, zones, roster, character, groups, shape, calendar, plan, journal, backups,
  console: operatorConsole,
};
const REFRESH_MS = 2000;
const TYPING_MS = 150;
const REFUSALS = [400, 404];

const root = document.getElementById("app");
let state = {};
let timer;
let latest = 0;
let visits = 0;
let drawing = false;
// How far each entry of the browser's history was scrolled, by the id in its state.
const scrolls = new Map();

function visit() {
  if (!state.role) return;
  const [, path, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  const name = Object.hasOwn(PAGES, path) ? path : "overview";
  const query = Object.fromEntries(new URLSearchParams(search));
  const app = {
    query,
    canAct: state.role === "operator",
    draw,
    refresh: () => refreshIn(0),
    /** Changes the page's query, which the address keeps for links and the Back button. */
    ask(changes) {
      history.replaceState(history.state, "", address(name, Object.assign(query, changes)));
      refreshIn(TYPING_MS);
    },
    /** `label` says what has happened once it is done; `kind` is that of its journal entry. */
    async act(label, path, body, kind) {
      report({ label, ...(await attempt(path, body, kind)) });
    },
    refuse: (error) => report({ state: "refused", error: error.message }),
  };
  const section = name === "character" ? "roster" : name;
  if (!history.state) history.replaceState({ id: Math.random() }, "");
  const entry = history.state.id;
  // What is still being found out stays on show from page to page.
  const tried = state.tried?.state === "unknown" ? state.tried : null;
  const fresh = { data: undefined, problem: null, tried, entry, returnTo: scrolls.get(entry), key: (visits += 1) };
  Object.assign(state, fresh, { section, page: PAGES[name](app) });
  draw();
  refreshIn(0);
}

function report(tried) {
  state.tried = tried;
  draw();
  scrollTo(0, 0);
  refreshIn(0);
}

function refreshIn(milliseconds) {
  // Any answer still on its way is to an older question.
  latest += 1;
  clearTimeout(timer);
  if (state.role && !document.hidden) timer = setTimeout(refresh, milliseconds);
}

async function refresh() {
  const turn = latest;
  const [world, data] = await Promise.allSettled([loadWorld(), state.page.load(), verify(state.tried)]);
  if (turn !== latest) return;
  if (world.reason?.status === 401) return enter("your session has ended");
  state.lost = world.reason?.message;
  state.world = world.value ?? state.world;
  state.problem = data.reason;
  // Through a passing failure, what was last said stays, marked as old.
  if (!data.reason || REFUSALS.includes(data.reason.status)) state.data = data.value;
  if (!data.reason) state.loadedAt = Date.now() / 1000;
  refreshIn(REFRESH_MS);
  draw();
  // The browser's own restoring comes too early, while the page is still empty.
  if (state.returnTo) scrollTo(0, state.returnTo);
  state.returnTo = null;
}

async function loadWorld() {
  const [status, realm] = await Promise.all([get("status"), get("dashboard/realm")]);
  return { status, realm, at: Date.now() / 1000 };
}

function draw() {
  if (!state.role) return;
  // Removing a focused node blurs it there and then, and its handler may ask for a drawing.
  if (drawing) return queueMicrotask(draw);
  const { page, world, key } = state;
  const mode = world?.status.mode === "simulation" && "SIMULATION";
  document.title = [mode, page.title, world?.realm.name, "realmctl"].filter(Boolean).join(" · ");
  drawing = true;
  try {
    patch(root, shell(state, h(".page", { "data-key": key }, content(state)), signOut));
  } finally {
    drawing = false;
  }
}

function content({ page, world, data, problem, lost }) {
  if (world && data !== undefined) return page.view(data, world);
  const title = heading(page.title);
  if (problem) return [title, h(".card", empty("Nothing to show", sentence(problem.message)))];
  return [title, !lost && h("p.loading", "Loading…")];
}

async function signOut() {
  try {
    await send("DELETE", "session");
  } catch (error) {
    if (error.status !== 401) return report({ state: "refused", error: `you are still signed in: ${error.message}` });
  }
  // A new document holds nothing of what this session saw.
  location.reload();
}

async function enter(remark) {
  state = {};
  refreshIn(0);
  begin(await signIn(root, remark));
}

function begin(role) {
  state = { role };
  visit();
}

restoreTheme();
history.scrollRestoration = "manual";
addEventListener("hashchange", () => {
  scrolls.set(state.entry, scrollY);
  visit();
  scrollTo(0, 0);
  document.querySelector("main")?.focus({ preventScroll: true });
});
document.addEventListener("visibilitychange", () => refreshIn(0));
get("session").then(
  ({ role }) => begin(role),
  (error) => enter(error.status === 401 ? null : error.message),
);
