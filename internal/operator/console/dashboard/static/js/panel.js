// What the panels of every page have in common.

import { h } from "../shared/dom.js";
import { empty, faint, foreign } from "../shared/parts.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Page } from "./types.js" */

/** @type {Map<string, string>} */
const drawn = new Map();

/**
 * Reports whether what a panel shows differs from when it last asked. Drawing
 * only then spares a browser that may share a processor with the daemon.
 * @param {string} panel
 * @param {...unknown} shown
 * @returns {boolean}
 */
export function changed(panel, ...shown) {
  const [before, now] = [drawn.get(panel), JSON.stringify(shown)];
  drawn.set(panel, now);
  return before !== now;
}

/**
 * What stands in for stored data that there is none of.
 * @param {{value: unknown, fault: string}} stored
 * @param {string} heading for when the database has answered
 * @param {string} [hint]
 * @returns {Element}
 */
export function absent({ value, fault }, heading, hint) {
  if (fault === "failed") return empty("The database is not answering", "This returns by itself when it does.");
  return value || fault ? empty(heading, hint) : empty("", "Loading…");
}

/**
 * Joins what is stored, which reaches further back, with what is in memory, which is
 * ahead. The latest comes first.
 * @template {{at: string}} T
 * @param {(item: T) => string} identity
 * @param {T[]} stored
 * @param {T[]} recent
 * @returns {T[]}
 */
export function merge(identity, stored, recent) {
  const known = new Set(recent.map(identity));
  return [...recent, ...stored.filter((item) => !known.has(identity(item)))].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
}

/** @type {(sentences: string[], none?: string) => Element} */
export const sentenceList = (sentences, none = "") =>
  sentences.length ? h("ul", { class: "sentences" }, sentences.map((text) => h("li", {}, foreign(text)))) : faint(none);

/** @type {(href: string, label: Child) => Element} */
export const link = (href, label) => h("a", { href, "data-key": typeof label === "string" && label }, label);

/** @type {(value: string | number, label: string, attributes?: import("../shared/dom.js").Attributes) => Element} */
export const button = (value, label, attributes) => h("button", { type: "button", "data-pick": value, ...attributes }, label);

/**
 * The buttons that move through a list. Each picks the offset to go to.
 * @param {Page<unknown> | undefined} page
 * @param {number} size
 * @returns {Element[]}
 */
export function pager(page, size) {
  if (!page || page.total <= size) return [];
  return [
    button(page.offset - size, "Newer", { "aria-disabled": String(page.offset === 0) }),
    button(page.next_offset ?? 0, "Older", { "aria-disabled": String(!page.next_offset) }),
  ];
}
