// Signs in, follows the address, and keeps the open page fresh.
//
// A page is a function of `app` that returns `{title, load(), view(data, world)}`.

import { get, send } from "./api.js";
import { h, patch } from "./dom.js";
import { character } from "./pages/character.js";
import { operatorConsole } from "./pages/console.js";
import { journal } from "./pages/journal.js";
import { overview } from "./pages/overview.js";
import { plan } from "./pages/plan.js";
import { roster } from "./pages/roster.js";
import { zones } from "./pages/zones.js";
import { shell } from "./shell.js";
import { signIn } from "./signin.js";
import { restoreTheme } from "./theme.js";
import { address, empty, heading, sentence } from "./widgets.js";

const PAGES = { overview, plan, zones, roster, character, journal, console: operatorConsole };
const REFRESH_MS = 2000;
const TYPING_MS = 150;
const REFUSALS = [400, 404];

const root = document.getElementById("app");
let state = {};
let timer;
let latest = 0;
let visits = 0;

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
      history.replaceState(null, "", address(name, Object.assign(query, changes)));
      refreshIn(TYPING_MS);
    },
    async act(path, body) {
      state.failure = await send("POST", path, body).then(() => null, (error) => error.message);
      refreshIn(0);
    },
  };
  const section = name === "character" ? "roster" : name;
  const fresh = { data: undefined, problem: null, failure: null, key: (visits += 1) };
  Object.assign(state, fresh, { section, page: PAGES[name](app) });
  draw();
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
  const [world, data] = await Promise.allSettled([loadWorld(), state.page.load()]);
  if (turn !== latest) return;
  if (world.reason?.status === 401) return enter("your session has ended");
  state.lost = world.reason?.message;
  state.world = world.value ?? state.world;
  state.problem = data.reason;
  // Through a passing failure, what was last said stays, marked as old.
  if (!data.reason || REFUSALS.includes(data.reason.status)) state.data = data.value;
  refreshIn(REFRESH_MS);
  draw();
}

async function loadWorld() {
  const [status, realm] = await Promise.all([get("status"), get("dashboard/realm")]);
  return { status, realm, at: Date.now() / 1000 };
}

function draw() {
  if (!state.role) return;
  const { page, world, key } = state;
  const mode = world?.status.mode === "simulation" && "SIMULATION";
  document.title = [mode, page.title, world?.realm.name, "realmctl"].filter(Boolean).join(" · ");
  patch(root, shell(state, h(".page", { "data-key": key }, content(state)), signOut));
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
    if (error.status !== 401) {
      state.failure = `you are still signed in: ${error.message}`;
      return draw();
    }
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
addEventListener("hashchange", () => {
  visit();
  scrollTo(0, 0);
  document.querySelector("main").focus({ preventScroll: true });
});
document.addEventListener("visibilitychange", () => refreshIn(0));
get("session").then(
  ({ role }) => begin(role),
  (error) => enter(error.status === 401 ? null : error.message),
);
