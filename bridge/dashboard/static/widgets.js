// The small parts that every page is made of.

import { queryText } from "./api.js";
import { h } from "./dom.js";
import { capital, clock, dateOf, day, duration, number, valueText } from "./format.js";

export function address(page, query = {}) {
  const search = queryText(query);
  return `#/${page}${search && "?"}${search}`;
}

export const characterLink = (name) => h("a.name", { href: address("character", { name }) }, name);

export const heading = (title, lede, ...controls) =>
  h("header.heading", h("", h("h1", title), lede && h("p.lede", lede)), h(".controls", controls));

export const card = (title, aside, ...body) =>
  h("section.card", { "data-key": title, "aria-label": title },
    h("header", h("h2", title), aside && h(".aside", aside)),
    body);

export const empty = (title, text) => h(".empty", h("strong", title), text && h("p", text));

/** The tones are good, busy, warn, bad and quiet. */
export const chip = (tone, text) => h("span.chip", { class: tone }, text);

export const notice = (tone, title, ...body) =>
  h(".notice", { class: tone, "data-key": title }, h("strong", title), h("", body));

/** A message of realmctl's own, whose commands are in backticks. */
export const prose = (text) =>
  text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

export const sentence = (text) => prose(capital(text));

export const moment = (time) =>
  h("time", { datetime: dateOf(time).toISOString() }, h("span.date", day(time)), " ", clock(time));

/** A time with its age, by the service's clock. */
export const since = (time, now) => [moment(time), `, ${duration(now - dateOf(time) / 1000)} ago`];

export const swatch = (kind) => h("span.swatch", { class: kind, "aria-hidden": "true" });

/** Always beside its figure in words, so it is hidden from screen readers. */
export const meter = (share, kind) =>
  h(".meter", { class: kind, "aria-hidden": "true" },
    h("span", { style: `width: ${Math.min(share || 0, 1) * 100}%` }));

export const facts = (pairs) =>
  h("dl.facts", Object.entries(pairs).map(([term, value]) => value && [h("dt", term), h("dd", value)]));

export const change = (field, before, after) =>
  h(".change", `${field}: ${valueText(before)} → ${valueText(after)}`);

/** `columns` maps a title to its class and its cell, as `{Level: ["figure", (row) => …]}`. */
export function table(kind, columns, rows, keyOf) {
  const all = Object.entries(columns);
  const line = (row) =>
    h("tr", { "data-key": keyOf(row) },
      all.map(([, [name, cell]]) => h("td", { class: name }, cell(row))));
  return h("table", { class: kind },
    h("thead", h("tr", all.map(([title, [name]]) => h("th", { class: name, scope: "col" }, title)))),
    h("tbody", rows.map(line)));
}

/** Not `disabled`, which would drop the focus of whoever has just pressed it. */
export const button = (label, act, { kind, off } = {}) =>
  h("button", {
    type: "button", class: kind, "aria-disabled": off && "true", onclick: off ? null : act,
  }, label);

export const segments = (label, options, chosen, choose) =>
  h(".segments", { role: "group", "aria-label": label },
    Object.entries(options).map(([value, text]) =>
      h("button", {
        type: "button", "aria-pressed": `${value === chosen}`, onclick: () => choose(value),
      }, text)));

export const field = (label, control) => h("label.field", h("span", label), control);

export const select = (label, options, chosen, choose) =>
  field(label,
    h("select", { onchange: (event) => choose(event.target.value) },
      Object.entries(options).map(([value, text]) =>
        h("option", { value, selected: value === (chosen ?? "") }, text))));

export const searchBox = (label, placeholder, value, type) =>
  field(label,
    h("input", {
      type: "search", placeholder, value, maxlength: 64, autocomplete: "off", spellcheck: "false",
      oninput: (event) => type(event.target.value.trim()),
    }));

export const checkbox = (label, checked, choose) =>
  h("label.check",
    h("input", { type: "checkbox", checked, onchange: (event) => choose(event.target.checked) }),
    label);

/** Each turn is `[label, act, off]`. */
export function pager(text, ...turns) {
  const turn = ([label, act, off]) =>
    button(label, () => {
      act();
      scrollTo(0, 0);
    }, { off });
  return h("nav.pager", { "aria-label": "Paging" }, h("span", text), h(".controls", turns.map(turn)));
}

export function numberedPager(text, { page, pages }, app) {
  if (pages === 1) return pager(text);
  return pager(`${text} · page ${number(page)} of ${number(pages)}`,
    ["Previous", () => app.ask({ page: page - 1 }), page === 1],
    ["Next", () => app.ask({ page: page + 1 }), page === pages]);
}
