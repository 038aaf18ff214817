// The turn in play: its plan, its auction and its menu.

import { h, show } from "../shared/dom.js";
import { count, number, outOf, sum } from "../shared/format.js";
import { clipped, empty, faint, foreign, gain, table, toned } from "../shared/parts.js";

/** @import { AuctionRow, Edit, Forecast, Live } from "./types.js" */
/** @import { Tone } from "../shared/parts.js" */

/** @type {[figure: keyof Forecast, label: string, tone: Tone][]} */
const figures = [
  ["customers", "Customers", "info"],
  ["served", "Served", "info"],
  ["revenue", "Revenue", "good"],
  ["spend", "Auction spend", "warn"],
  ["waste", "Units left over", "plain"],
];

/**
 * @param {Live} live
 * @returns {void}
 */
export function showTurn({ plan, auction = [], auction_settled: settled, menu = [], menu_final: final }) {
  show("plan-note", plan && `${plan.policy}, budget ${number(plan.budget)}`);
  show("plan", plan ? planAgainstOutcome(plan.forecast, plan.outcome, plan.edits) : empty("No plan yet", "One is made as each turn starts."));

  const wanted = number(sum(auction, (row) => row.wanted));
  show("auction-note", auction.length > 0 && (settled ? `won ${number(sum(auction, (row) => row.won))} of ${wanted} units` : `bid for ${wanted} units`));
  show("auction", auction.length ? auctionTable(auction, settled) : empty("No bids yet", "They are placed in the closed bid phase."));

  show("menu-note", menu.length > 0 && `${count(menu.length, "dish", "dishes")}${final ? "" : ", provisional"}`);
  show("menu", menu.length === 0 ? empty("No menu yet", "It is written for the stock that we win.") :
    table(menu, [
      ["Dish", "grow", (row) => clipped(row.dish)],
      ["Price", "number", (row) => number(row.price)],
      ["Served", "number", (row) => (row.orders ? outOf(row.served, row.orders) : faint("–"))],
    ], (row) => ({ "data-key": row.dish })));
}

/**
 * @param {AuctionRow[]} rows
 * @param {boolean} settled
 * @returns {Element}
 */
export function auctionTable(rows, settled) {
  return table(rows, [
    ["Ingredient", "grow", (row) => clipped(row.ingredient)],
    ["Bid", "number", (row) => number(row.bid)],
    ["Wanted", "number", (row) => number(row.wanted)],
    ["Won", "number", (row) => (!settled ? faint("–") : row.won < row.wanted ? toned("bad", number(row.won)) : number(row.won))],
  ], (row) => ({ "data-key": row.ingredient }));
}

/**
 * @param {Forecast} forecast
 * @param {Forecast} outcome
 * @param {Edit[] | null} [edits] the model's changes to the plan
 * @returns {Element[]}
 */
export function planAgainstOutcome(forecast, outcome, edits) {
  return [
    h("ul", { class: "targets" }, figures.map(([figure, label, tone]) =>
      h("li", { class: tone },
        h("p", {}, label, h("span", {}, h("strong", {}, number(outcome[figure])), faint(` / ${number(forecast[figure])} planned`))),
        h("progress", { value: outcome[figure], max: Math.max(forecast[figure], 1), "aria-label": label })))),
    h("ul", { class: "edits" }, (edits ?? []).map(({ description, before, after }) =>
      h("li", {}, faint("Model's edit: "), foreign(description), " ", gain(after.revenue - after.spend - before.revenue + before.spend)))),
  ];
}
