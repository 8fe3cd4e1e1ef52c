// The characters that were backed up before a loss, and bringing one back.

import { get, send } from "../api.js";
import { confirmed } from "../dialog.js";
import { h } from "../dom.js";
import { counted, words } from "../format.js";
import {
  button, characterLink, empty, heading, moment, notice, numberedPager, searchBox, sentence, table,
} from "../widgets.js";

const PAGE_SIZE = 50;

export function backups(app) {
  async function restore({ id, name, level, time }, mode) {
    const wanted = { name, backup: id };
    const preview = await send("POST", "backups/restore", { ...wanted, dry_run: true }).catch(app.refuse);
    if (!preview) return;
    const body = [
      h("p", preview.backup
        ? [`${name} comes back at level ${level}, as on `, moment(time), "."]
        : `${name} is retired, and comes back as it is.`),
      preview.replaces && h("p", "Today's character is backed up and erased first."),
      preview.notes.map((note) => h("p", sentence(note))),
    ];
    if (!(await confirmed({ mode, title: `Restore ${name}?`, body, action: "Restore" }))) return;
    app.act(`the restore of ${name} has begun`, "backups/restore", wanted, "restore");
  }

  function list(all, mode) {
    const found = all.filter(({ name }) => name.toLowerCase().includes(app.query.q?.toLowerCase() ?? ""));
    if (found.length === 0) {
      return empty("No backups", "One is made before a lasting character is erased, retired or loses levels.");
    }
    const pages = Math.ceil(found.length / PAGE_SIZE);
    const page = Math.min(Math.max(Number.parseInt(app.query.page) || 1, 1), pages);
    return [
      numberedPager(counted(found.length, "backup"), { page, pages }, app),
      table("steps", {
        Name: ["tight", ({ name }) => characterLink(name)],
        Made: ["tight muted", ({ time }) => moment(time)],
        Of: ["wide", ({ level, pool, before, restored }) => [
          `Level ${level}, ${words(pool ?? "identity").toLowerCase()}, before it was ${before}`,
          restored && h(".muted", "Restored on ", moment(restored)),
        ]],
        Action: ["tight", (backup) => button("Restore…", () => restore(backup, mode))],
      }, found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), ({ id }) => id),
    ];
  }

  return {
    title: "Backups",
    load: async () => (app.canAct ? get("backups") : null),
    view: (found, { status }) => [
      heading("Backups", "Newest first."),
      found
        ? [
            found.restoring.map(({ name, problem }) =>
              notice(problem ? "warn" : "busy", `${name} is being restored`, problem && sentence(problem))),
            h(".filters", { role: "search" },
              searchBox("Character", "Part of a name", app.query.q, (q) => app.ask({ q, page: null }))),
            h(".card", list(found.backups, status.mode)),
          ]
        : h(".card", empty("For operators only", "Sign in with the operator's token to see backups.")),
    ],
  };
}
