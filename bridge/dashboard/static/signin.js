// The sign-in form. The token is sent once, and kept nowhere.

import { send } from "./api.js";
import { h, patch } from "./dom.js";
import { brand } from "./shell.js";
import { field, prose, sentence } from "./widgets.js";

/** Resolves to the role, once a token has been accepted. */
export function signIn(root, remark) {
  document.title = "Sign in · realmctl";
  return new Promise((resolve) => {
    async function submit(event) {
      event.preventDefault();
      const token = event.target.elements.token.value.trim();
      event.target.reset();
      try {
        resolve((await send("POST", "session", { token })).role);
      } catch (error) {
        show(error.message);
      }
    }
    function show(problem) {
      patch(root, form(problem, submit));
      root.querySelector("input").focus();
    }
    show(remark);
  });
}

const form = (problem, onsubmit) =>
  h("main.gate",
    h("form.card", { onsubmit },
      brand(),
      h("h1", "Sign in"),
      field("Token",
        h("input", { type: "password", name: "token", required: true, autocomplete: "current-password" })),
      h("p.problem", { role: "alert" }, problem && sentence(problem)),
      h("button.primary", "Sign in"),
      h("p.muted", prose("Use `ALE_OPERATOR_TOKEN` to act, or `REALMCTL_VIEWER_TOKEN` to look. "),
        prose("They are set in `realmctl.env`."))));
