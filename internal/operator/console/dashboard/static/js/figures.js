// The headline figures.

import { h } from "../shared/dom.js";
import { count, number, outOf, signed } from "../shared/format.js";
import { href } from "./address.js";
import { link } from "./panel.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Tone } from "../shared/parts.js" */
/** @import { Live, Standing, Status } from "./types.js" */

/**
 * @param {Live} live
 * @returns {Element[]}
 */
export function figures({ status, standings = [], service, plan, last_turn: last }) {
  const [known, playing] = [status.rank > 0 || status.balance > 0, status.turn > 0];
  return [
    figure("Balance", known && number(status.balance), known ? door(status) : "not read yet", "ours"),
    figure("Rank", status.rank > 0 && outOf(status.rank, status.restaurants), margin(status, standings)),
    figure("Served this turn", playing && outOf(service.served, service.orders),
      service.orders ? `${count(service.failed, "order")} lost` : "no orders yet"),
    figure("Dish revenue this turn", playing && number(service.revenue),
      plan?.forecast.revenue ? `${number(plan.forecast.revenue)} forecast` : "no forecast yet"),
    last
      ? figure("Last turn's profit", signed(last.profit), link(href("turns", last.turn), `turn ${last.turn}: see why`), last.profit < 0 ? "bad" : "good")
      : figure("Last turn's profit", false, "no turn has ended"),
  ];
}

/** @type {(status: Status) => string} */
const door = (status) => `${status.open ? "open" : "closed"}, reputation ${status.reputation}`;

/**
 * @param {Status} status
 * @param {Standing[]} standings
 * @returns {string}
 */
function margin(status, standings) {
  const best = standings.find(({ id }) => id !== status.team_id);
  if (!best) return "no rivals seen yet";
  const lead = status.balance - best.balance;
  const gap = lead === 0 ? "level with the leader" : lead > 0 ? `${number(lead)} ahead of the next` : `${number(-lead)} behind the leader`;
  // Service has no requests to spare for reading the rivals.
  return status.phase === "serving" ? `${gap}, before their sales` : gap;
}

/** @type {(label: string, value: string | false, note: Child, tone?: Tone) => Element} */
const figure = (label, value, note, tone) =>
  h("div", {}, h("dt", {}, label), h("dd", { class: `value ${value ? (tone ?? "") : "plain"}` }, value || "–"), h("dd", { class: "note" }, note));
