// The masthead and the headline figures.

import { h, show } from "../shared/dom.js";
import { count, number, outOf, signed, words } from "../shared/format.js";
import { dot } from "../shared/parts.js";

/** @import { Live, Status } from "./types.js" */
/** @import { Tone } from "../shared/parts.js" */

const phases = ["speaking", "closed_bid", "waiting", "serving", "stopped"];

/**
 * @param {Live} live
 * @returns {void}
 */
export function showOverview(live) {
  const { status, approvals = [] } = live;
  const waiting = approvals.length ? `(${approvals.length}) ` : "";
  document.title = waiting + (status.turn ? `Turn ${status.turn} · ${words(status.phase)} · Cucina` : "Cucina");
  show("moment",
    h("strong", {}, status.turn ? `Turn ${number(status.turn)}` : "No turn yet"),
    h("ol", { class: "phases", "aria-label": "Phase" },
      phases.map((phase) => h("li", { "aria-current": phase === status.phase && "step" }, words(phase)))));
  show("connection", connection(live));
  show("figures", figures(live));
}

/** @returns {void} */
export function showUnreachable() {
  show("connection", dot("bad", "The daemon is not answering"));
}

/**
 * @param {Live} live
 * @returns {Element}
 */
function connection({ status, health }) {
  if (!status.connected) return dot("bad", "Not connected to the game");
  if (status.unsure) return dot("warn", "Finding its place in the game");
  const troubled = health.parts.find((part) => !part.ok);
  const connected = status.dry_run ? "Connected, dry run" : "Connected";
  return troubled ? dot("warn", `${connected} · check ${troubled.name}`) : dot("good", connected);
}

/**
 * @param {Live} live
 * @returns {Element[]}
 */
function figures({ status, standings = [], service, plan, last_turn: last }) {
  const known = status.turn > 0 || status.balance > 0;
  return [
    figure("Balance", known && number(status.balance), known ? door(status) : "not read yet", "ours"),
    figure("Rank", status.rank > 0 && outOf(status.rank, status.restaurants), margin(status, standings)),
    figure("Served this turn", known && outOf(service.served, service.orders),
      service.orders ? `${count(service.failed, "order")} lost` : "no orders yet"),
    figure("Revenue this turn", known && number(service.revenue),
      plan?.forecast.revenue ? `${number(plan.forecast.revenue)} expected` : "no forecast yet"),
    last
      ? figure("Last turn's profit", signed(last.profit), `turn ${last.turn}, ${number(last.served)} served`, last.profit < 0 ? "bad" : "good")
      : figure("Last turn's profit", false, "no turn has ended"),
  ];
}

/** @type {(status: Status) => string} */
const door = (status) => `${status.open ? "open" : "closed"}, reputation ${status.reputation}`;

/**
 * @param {Status} status
 * @param {NonNullable<Live["standings"]>} standings
 * @returns {string}
 */
function margin(status, standings) {
  const ours = standings.find(({ id }) => id === status.team_id);
  const best = standings.find(({ id }) => id !== status.team_id);
  if (!ours || !best) return "no rivals seen yet";
  const lead = ours.balance - best.balance;
  if (lead === 0) return "level with the leader";
  return lead > 0 ? `${number(lead)} ahead of the next` : `${number(-lead)} behind the leader`;
}

/** @type {(label: string, value: string | false, note: string, tone?: Tone) => Element} */
const figure = (label, value, note, tone) =>
  h("div", {}, h("dt", {}, label), h("dd", { class: `value ${value ? (tone ?? "") : "plain"}` }, value || "–"), h("dd", { class: "note" }, note));
