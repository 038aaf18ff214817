// The kitchen's tickets, in lanes from order to payment.

import { h, show } from "../shared/dom.js";
import { number, words } from "../shared/format.js";
import { badge, clipped, empty, faint, toned } from "../shared/parts.js";

/** @import { Lane, Live, Ticket } from "./types.js" */
/** @import { Tone } from "../shared/parts.js" */

/** @type {[name: string, tone: Tone, whenEmpty: string][]} */
const lanes = [
  ["ordered", "plain", "No order is being read"],
  ["cooking", "warn", "Nothing on the stove"],
  ["ready", "info", "No dish is waiting"],
  ["paid", "good", "Nobody has paid yet"],
  ["lost", "bad", "No order lost"],
];

/**
 * @param {Live} live
 * @returns {void}
 */
export function showPass({ service }) {
  show("lanes", lanes.map(([name, tone, whenEmpty]) => lane(name, tone, whenEmpty, service.lanes[name])));
}

/**
 * @param {string} name
 * @param {Tone} tone
 * @param {string} whenEmpty
 * @param {Lane} [contents]
 * @returns {Element}
 */
function lane(name, tone, whenEmpty, { count, tickets = [] } = { count: 0 }) {
  return h("div", { class: `lane ${tone}`, id: `lane-${name}` },
    h("h3", { class: "dot" }, name, h("span", {}, number(count))),
    h("div", { class: "scroll", tabindex: count > 0 && 0, role: "group", "aria-label": `Tickets: ${name}` },
      count === 0 ? empty("", whenEmpty) : h("ol", {}, tickets.map(ticket)),
      count > tickets.length && h("p", { class: "more" }, `and ${number(count - tickets.length)} more`)));
}

/**
 * @param {Ticket} order
 * @returns {Element}
 */
function ticket(order) {
  return h("li", { class: "ticket", "data-key": order.number },
    h("p", { class: "faint" }, clipped(order.customer), `#${order.number}`),
    clipped(order.dish || order.order),
    h("p", {},
      standing(order),
      order.intolerance && clipped(`no ${order.intolerance}`),
      order.source === "model" && badge("info", "model")));
}

/**
 * @param {Ticket} order
 * @returns {Element}
 */
function standing({ state, price, failure = "" }) {
  if (state === "served") return toned("good", `+${number(price)}`);
  if (state === "failed") return toned("bad", words(failure));
  return faint(price ? `${state} · ${number(price)}` : state);
}
