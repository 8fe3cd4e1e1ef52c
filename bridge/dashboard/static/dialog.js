// Asks before something is done to the realm.

import { h } from "./dom.js";
import { modeBadge } from "./shell.js";
import { button } from "./widgets.js";

/** Resolves to whether the operator agreed. Cancel has the focus, so a stray Enter does nothing. */
export function confirmed({ mode, title, body, action }) {
  const dialog = h("dialog", { "aria-labelledby": "question" },
    modeBadge(mode),
    h("h2", { id: "question" }, title),
    body,
    h(".controls",
      h("button", { type: "button", autofocus: true, onclick: () => dialog.close() }, "Cancel"),
      button(action, () => dialog.close("yes"), { kind: "danger" })));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
