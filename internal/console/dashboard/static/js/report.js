// Lays out the Evaluator's account of one turn.

import { stepList } from "./brigade.js";
import { h } from "../shared/dom.js";
import { count, number, outOf, signed, sum, words } from "../shared/format.js";
import { clipped, faint, gain, pairs, table, toned } from "../shared/parts.js";
import { auctionTable, planAgainstOutcome } from "./turn.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Page, Report, Step, Ticket } from "./types.js" */

/** @type {(heading: string, classes: string, ...children: (Child | Child[])[]) => Element} */
const section = (heading, classes, ...children) =>
  h("section", { class: classes, "data-key": heading }, h("h3", {}, heading), ...children);

/** @type {(summary: string, body: Element) => Element} */
const folded = (summary, body) => h("details", {}, h("summary", {}, summary), body);

/**
 * @param {Report} report
 * @param {Page<Ticket>} lost
 * @param {Page<Step>} problems
 * @returns {Element}
 */
export function reportSections(report, lost, problems) {
  const { orders, served, accounts } = report;
  const waste = Object.entries(report.waste ?? {}).sort(([, a], [, b]) => b - a);
  const wasted = sum(waste, ([, units]) => units);
  const outcome = { customers: orders, served, revenue: accounts.dish_revenue, spend: accounts.auction_cost, waste: wasted };
  return h("div", {},
    report.source === "model" && section("In the model's words", "across", h("p", { class: "prose" }, paragraphs(report.markdown))),
    section("Money", "", money(report), (report.caveats ?? []).map((caveat) => h("p", {}, toned("warn", caveat)))),
    section("Plan against outcome", "", planAgainstOutcome(report.forecast, outcome, report.edits)),
    lost.total > 0 && section("Lost orders", "across", lostOrders(report, lost)),
    problems.total > 0 && section("Refusals and failures", "across", folded(count(problems.total, "step"), stepList(problems.items))),
    section("Dishes", "across", dishes(report)),
    section("Customers", "", customers(report)),
    section("Intolerances", "", intolerances(report)),
    section("Auction", "", auction(report)),
    section("Waste", "", wasted === 0 ? faint("Nothing was left over.") :
      folded(`${count(wasted, "unit")} left over`, pairs(waste.map(([ingredient, units]) => [clipped(ingredient), number(units)])))));
}

/**
 * The paragraph that opens each section of the Markdown. Its tables are laid out here afresh.
 * @type {(markdown: string) => string}
 */
const paragraphs = (markdown) => [...markdown.matchAll(/^## .*\n+(.+)/gm)].map(([, text]) => text.replace(/\\(.)/g, "$1")).join(" ");

/**
 * @param {Report} report
 * @returns {Element}
 */
function money({ accounts, profit, balance, rank }) {
  const agreement = !accounts.checked ? faint("not checked") :
    accounts.unexplained === 0 ? toned("good", "to the credit") : toned("bad", `${signed(accounts.unexplained)} unexplained`);
  return pairs([
    ["Dishes sold", signed(accounts.dish_revenue)],
    ["Market sales", signed(accounts.market_revenue)],
    ["Auction", signed(-accounts.auction_cost)],
    ["Market buys and fees", signed(-accounts.market_cost - accounts.fees)],
    [h("strong", {}, "Profit"), h("strong", {}, gain(profit))],
    ["Closing balance", `${number(balance)}${rank ? `, rank ${rank}` : ""}`],
    ["Agrees with the balance", agreement],
  ]);
}

/** @type {(report: Report, tickets: Page<Ticket>) => Element} */
const lostOrders = ({ failures = {} }, { items }) =>
  folded(Object.entries(failures).map(([reason, orders]) => `${words(reason)}: ${number(orders)}`).join(", ") || "Which", table(items, [
    ["#", "number", (row) => row.number],
    ["Order", "grow", (row) => clipped(row.dish || row.order)],
    ["Why", "", (row) => toned("bad", words(row.failure ?? ""))],
  ]));

/** @type {(report: Report) => Element} */
const customers = ({ customers }) => !customers?.length ? faint("Nobody came.") :
  pairs(customers.map((row) => [row.archetype || "No profile", `${outOf(row.served, row.arrived)} served`]));

/** @type {(report: Report) => Element} */
const intolerances = ({ intolerances }) => !intolerances?.length ? faint("No customer had one.") :
  folded(`${count(intolerances.length, "order")}, ${intolerances.filter((row) => row.declined).length} declined`,
    table(intolerances, [
      ["Customer", "grow", (row) => clipped(row.customer)],
      ["Cannot eat", "", (row) => (row.declined ? toned("bad", `${row.ingredient}, declined`) : row.ingredient)],
    ]));

/** @type {(report: Report) => Element} */
const dishes = ({ dishes, never_ordered }) => !dishes?.length ? faint("No dish was ordered.") :
  folded(`${number(dishes.length)} ordered, ${number(never_ordered?.length ?? 0)} never ordered`, table(dishes, [
    ["Dish", "grow", (row) => clipped(row.dish)],
    ["Price", "number", (row) => number(row.price)],
    ["Served", "number", (row) => outOf(row.served, row.orders)],
    ["Revenue", "number", (row) => number(row.revenue)],
  ]));

/** @type {(report: Report) => Element} */
const auction = ({ auction }) => !auction?.length ? faint("We did not bid.") :
  folded(`Won ${outOf(sum(auction, (row) => row.won), sum(auction, (row) => row.wanted))} units`, auctionTable(auction, true));
