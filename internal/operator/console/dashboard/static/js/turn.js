// The turn in play: its plan, its auction and its menu.

import { h, show } from "../shared/dom.js";
import { count, number, outOf, sum } from "../shared/format.js";
import { clipped, empty, faint, foreign, gain, table, toned } from "../shared/parts.js";
import { href } from "./address.js";
import { link, sentenceList } from "./panel.js";

/** @import { Tone } from "../shared/parts.js" */
/** @import { AuctionRow, Forecast, Live, MenuRow, PlanEdit } from "./types.js" */

// A whole menu would be half of the page to lay out, again at every order.
const dishesShown = 30;

/** @type {[figure: keyof Forecast, label: string, tone: Tone][]} */
const figures = [
  ["customers", "Customers", "info"],
  ["served", "Served", "info"],
  ["revenue", "Dish revenue", "good"],
  ["spend", "Auction spend", "warn"],
  ["waste", "Units left over", "plain"],
];

/**
 * @param {Live} live
 * @returns {void}
 */
export function showTurn({ status, plan, auction = [], auction_settled: settled, menu = [], menu_final: final }) {
  const noPlan = () => empty("No plan yet", status.paused ? "None is made while the restaurant is paused." : "One is made as each turn starts.");
  show("why-note", plan && link(href("turns", status.turn), "Who changed it, and every order"));
  show("why", !plan ? noPlan() : [
    h("div", { class: "toned warn" }, sentenceList(status.warnings)),
    sentenceList([...new Set([...(plan.reasons ?? []), ...status.limits_text])], "The policy gave no reasons."),
    edits(plan.edits ?? []),
  ]);
  show("plan-note", plan && `${plan.policy}, budget ${number(plan.budget)}`);
  show("plan", plan ? forecastAndOutcome(plan.forecast, plan.outcome) : noPlan());

  show("auction-note", auction.length > 0 && auctionSummary(auction, settled));
  show("auction", auction.length ? auctionTable(auction, settled) : empty("No bids yet", "They are placed in the closed bid phase."));

  show("menu-note", menu.length > 0 && `${count(menu.length, "dish", "dishes")}${final ? "" : ", provisional"}`);
  show("menu", menu.length ? menuTable(menu.slice(0, dishesShown)) : empty("No menu yet", "It is written for the stock that we win."),
    menu.length > dishesShown && h("p", { class: "more" }, link(href("turns", status.turn), `and ${number(menu.length - dishesShown)} more, on the turn's page`)));
}

/** @type {(all: PlanEdit[]) => Element} */
const edits = (all) => h("ul", { class: "sentences" }, all.map(({ description, before, after }) =>
  h("li", {}, faint("The Chef's model: "), foreign(description), " ", gain(after.revenue - after.spend - before.revenue + before.spend))));

/**
 * @param {AuctionRow[]} rows
 * @param {boolean} settled
 * @returns {string}
 */
export function auctionSummary(rows, settled) {
  const wanted = number(sum(rows, (row) => row.wanted));
  return settled ? `won ${number(sum(rows, (row) => row.won))} of ${wanted} units` : `bid for ${wanted} units`;
}

/** @type {(rows: AuctionRow[], settled: boolean) => Element} */
export const auctionTable = (rows, settled) => table(rows, [
  ["Ingredient", "grow", (row) => clipped(row.ingredient)],
  ["Bid", "number", (row) => number(row.bid)],
  ["Wanted", "number", (row) => number(row.wanted)],
  ["Won", "number", (row) => (!settled ? faint("–") : row.won < row.wanted ? toned("bad", number(row.won)) : number(row.won))],
  ["Paid", "number", (row) => (settled ? number(row.paid) : faint("–"))],
], (row) => ({ "data-key": row.ingredient }));

/** @type {(rows: MenuRow[]) => Element} */
export const menuTable = (rows) => table(rows, [
  ["Dish", "grow", (row) => clipped(row.dish)],
  ["Price", "number", (row) => number(row.price)],
  ["Served", "number", (row) => (row.orders ? outOf(row.served, row.orders) : faint("–"))],
  ["Revenue", "number", (row) => (row.revenue ? number(row.revenue) : faint("–"))],
], (row) => ({ "data-key": row.dish }));

/** @type {(forecast: Forecast, outcome: Forecast | null) => Element} */
export const forecastAndOutcome = (forecast, outcome) =>
  h("ul", { class: "targets" }, figures.map(([figure, label, tone]) =>
    h("li", { class: tone },
      h("p", {}, label, h("span", {}, h("strong", {}, outcome ? number(outcome[figure]) : "–"), faint(` / ${number(forecast[figure])} planned`))),
      h("progress", { value: outcome?.[figure] ?? 0, max: Math.max(forecast[figure], 1), "aria-label": label }))));
