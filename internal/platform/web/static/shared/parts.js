// Small parts that several panels share.

import { h } from "./dom.js";
import { signed } from "./format.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @typedef {"good" | "warn" | "bad" | "info" | "ours" | "plain"} Tone */

/** @type {(heading: string, hint?: string) => Element} */
export const empty = (heading, hint) => h("p", { class: "empty" }, h("strong", {}, heading), hint);

/** @type {(tone: Tone, text: string) => Element} */
export const badge = (tone, text) => h("span", { class: `badge ${tone}` }, text);

/** @type {(tone: Tone, ...children: Child[]) => Element} */
export const dot = (tone, ...children) => h("span", { class: `dot ${tone}` }, ...children);

/** @type {(tone: Tone, text: string) => Element} */
export const toned = (tone, text) => h("span", { class: `toned ${tone}` }, text);

/** @type {(text: string) => Element} */
export const faint = (text) => h("span", { class: "faint" }, text);

/** @type {(amount: number) => Element} */
export const gain = (amount) => toned(amount < 0 ? "bad" : "good", signed(amount));

/**
 * Text that someone else wrote, kept from reordering what is around it.
 * @type {(text: string) => Element}
 */
export const foreign = (text) => h("bdi", {}, text);

/**
 * The same, cut to one line.
 * @type {(text: string) => Element}
 */
export const clipped = (text) => h("bdi", { class: "clip", title: text }, text);

/**
 * The keyboard's handle on a row that can be picked.
 * @type {(picked: boolean, label: Child) => Element}
 */
export const pick = (picked, label) => h("button", { class: "pick", type: "button", "aria-pressed": String(picked) }, label);

/** @type {(rows: [Child, Child][]) => Element} */
export const pairs = (rows) =>
  h("dl", { class: "pairs" }, rows.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/**
 * @template T
 * @param {T[]} rows
 * @param {[heading: string, classes: string, cell: (row: T) => Child][]} columns
 * @param {(row: T) => Attributes} [attributes]
 * @returns {Element}
 */
export function table(rows, columns, attributes = () => ({})) {
  return h("table", {},
    h("thead", {}, h("tr", {}, columns.map(([heading, classes]) => h("th", { class: classes, scope: "col" }, heading)))),
    h("tbody", {}, rows.map((row) =>
      h("tr", attributes(row), columns.map(([, classes, cell]) => h("td", { class: classes }, cell(row)))))));
}
