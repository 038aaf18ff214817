// Lays out one whole turn: why it went as it did, and then all of its records.

import { h } from "../shared/dom.js";
import { count, number, outOf, signed, sum, title, words } from "../shared/format.js";
import { badge, clipped, faint, foreign, gain, pairs, table, toned } from "../shared/parts.js";
import { sentenceList } from "./panel.js";
import { stepList } from "./steps.js";
import { auctionSummary, auctionTable, forecastAndOutcome, menuTable } from "./turn.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Change, ForecastMenu, MenuChoice, Present, Report, Ticket, TurnDetail } from "./types.js" */

/** @type {(heading: string, classes: string, ...children: (Child | Child[])[]) => Element} */
const section = (heading, classes, ...children) =>
  h("section", { class: classes, "data-key": heading }, h("h3", {}, heading), ...children);

/**
 * A long list, which opens under its summary.
 * @type {(heading: string, summary: string, body: Element | false) => Element}
 */
const folded = (heading, summary, body) =>
  h("details", { class: "across fold", "data-key": heading }, h("summary", {}, h("h3", {}, heading), faint(summary)), body);

/**
 * @param {TurnDetail} detail
 * @param {Present} [present] for the turn in play
 * @returns {Element}
 */
export function reportSections(detail, present) {
  const { explanation: x, report, tickets, trades, problems } = detail;
  const [auction, settled] = present?.auction ? [present.auction, present.auction_settled] : [detail.auction ?? [], x.finished];
  const { forecast, outcome } = present?.plan ?? x;
  const menu = present?.menu ?? detail.menu;
  return h("div", {},
    section("Why", "across", sentenceList(x.reasons), h("div", { class: "toned warn" }, sentenceList(x.warnings))),
    folded("Every cause", `from ${number(x.account.from)} to ${number(x.account.to)}`, h("div", {},
      pairs(x.account.causes.map(({ text, credits }) => [foreign(text), gain(credits)])), sentenceList(x.details))),
    section("Forecast and outcome", "", forecastAndOutcome(forecast, outcome)),
    report && section("Money", "", money(report)),
    section("Limits", "", sentenceList(x.limits_text, "None on record.")),
    report && section("Lost orders", "", sentenceList(x.lost_orders.map(({ reason, orders, why }) => `${number(orders)} × ${words(reason)}: ${why}.`), "None.")),
    section("Changes to the plan", "across", x.changes.length ? h("ul", { class: "sentences" }, x.changes.map(change)) : faint("Nobody changed it.")),
    x.announcements.length > 0 && section("Announcements", "across", sentenceList(x.announcements.map(({ turn, text }) => `Turn ${turn}: ${text}`))),
    report?.source === "model" && section("In the model's words", "across", h("p", { class: "prose" }, paragraphs(report.markdown))),
    x.menus && twoMenus(x.menus),
    folded("Orders", ordersSummary(tickets ?? [], report), orders(tickets ?? [])),
    folded("Menu", `${count(menu.length, "dish", "dishes")}, ${number(menu.filter((row) => row.orders).length)} ordered`, menu.length > 0 && menuTable(menu)),
    folded("Auction", auction.length ? auctionSummary(auction, settled) : "no bids", auction.length > 0 && auctionTable(auction, settled)),
    trades && folded("Market", `${count(trades.length, "entry", "entries")} posted or taken`, stepList(trades)),
    report ? [waste(report), customers(report), intolerances(report)] : [],
    problems.total > 0 && folded("Refusals and failures", count(problems.total, "step"), stepList(problems.items)));
}

/**
 * The menu that the Chef's model decided on, beside the engine's advice.
 * @param {MenuChoice} choice
 * @returns {Element}
 */
function twoMenus({ engine, model }) {
  /** @type {[label: string, of: (menu: ForecastMenu) => number][]} */
  const figures = [
    ["Dishes", ({ menu }) => menu?.length ?? 0],
    ["Forecast customers", ({ forecast }) => forecast.customers],
    ["Forecast revenue", ({ forecast }) => forecast.revenue],
    ["Forecast profit", ({ forecast }) => forecast.revenue - forecast.spend],
  ];
  const dishes = [...new Set([model, engine].flatMap(({ menu }) => (menu ?? []).map(({ name }) => name)))];
  /** @type {(of: ForecastMenu, dish: string) => Child} */
  const price = ({ menu }, dish) => {
    const item = menu?.find(({ name }) => name === dish);
    return item ? number(item.price) : faint("–");
  };
  return section("The engine's menu, and the model's that replaced it", "across two-menus",
    table(figures, [
      ["Figure", "grow", ([label]) => label],
      ["Engine", "number", ([, of]) => number(of(engine))],
      ["Model", "number", ([, of]) => number(of(model))],
    ]),
    folded("Both menus", count(dishes.length, "dish", "dishes"), table(dishes, [
      ["Dish", "grow", clipped],
      ["Engine", "number", (dish) => price(engine, dish)],
      ["Model", "number", (dish) => price(model, dish)],
    ])));
}

/** @type {(change: Change) => Element} */
const change = ({ phase, by, what, times }) =>
  h("li", {}, badge(by === "operator" ? "info" : "warn", title(by)), " ", foreign(what), faint(` ${words(phase)}${times > 1 ? `, ${times} times` : ""}`));

/**
 * The paragraph that opens each section of the Markdown. Its tables are laid out here afresh.
 * @type {(markdown: string) => string}
 */
const paragraphs = (markdown) => [...markdown.matchAll(/^## .*\n+(.+)/gm)].map(([, text]) => text.replace(/\\(.)/g, "$1")).join(" ");

/**
 * @param {Report} report
 * @returns {Element}
 */
function money({ accounts, profit, balance, rank, tokens, model_cost: modelCost }) {
  const agreement = !accounts.checked ? faint("not checked") :
    accounts.unexplained === 0 ? toned("good", "to the credit") : toned("bad", `${signed(accounts.unexplained)} unexplained`);
  return pairs([
    ["Opening, with the stipend", number(accounts.opening)],
    ["Dishes sold", signed(accounts.dish_revenue)],
    ["Market sales", signed(accounts.market_revenue)],
    ["Auction", signed(-accounts.auction_cost)],
    ["Market buys and fees", signed(-accounts.market_cost - accounts.fees)],
    [h("strong", {}, "Profit"), h("strong", {}, gain(profit))],
    ["Closing balance", `${number(balance)}${rank ? `, rank ${rank}` : ""}`],
    ["Agrees with the balance", agreement],
    ...(modelCost === undefined ? [] : [/** @type {[string, string]} */ ([`The model's ${count(tokens, "token")}, in real money`, modelCost.toFixed(4)])]),
  ]);
}

/**
 * @param {Ticket[]} tickets
 * @param {Report | null} report
 * @returns {string}
 */
function ordersSummary(tickets, report) {
  if (!report) return `${outOf(tickets.filter(({ state }) => state === "served").length, tickets.length)} served`;
  const unseen = report.orders - tickets.length;
  return `${outOf(report.served, report.orders)} served${unseen > 0 ? `; ${number(unseen)} left no ticket` : ""}`;
}

/** @type {(tickets: Ticket[]) => Element | false} */
const orders = (tickets) => tickets.length > 0 && table(tickets, [
  ["#", "number", (row) => row.number],
  ["Customer", "grow wide-only", (row) => clipped(row.customer)],
  ["Order", "grow", (row) => clipped(row.dish || row.order)],
  ["Fate", "number", ({ state, price, failure = "" }) =>
    state === "served" ? toned("good", `paid ${number(price)}`) : state === "failed" ? toned("bad", words(failure)) : faint(state)],
]);

/**
 * @param {Report} report
 * @returns {Element}
 */
function waste(report) {
  const left = Object.entries(report.waste ?? {}).sort(([, a], [, b]) => b - a);
  return folded("Waste", `${count(sum(left, ([, units]) => units), "unit")} left over`, pairs(left.map(([name, units]) => [clipped(name), number(units)])));
}

/** @type {(report: Report) => Element} */
const customers = ({ customers: rows, orders: arrived }) => folded("Customers", `${number(arrived)} came`,
  pairs((rows ?? []).map((row) => [row.archetype || "No profile", `${outOf(row.served, row.arrived)} served`])));

/** @type {(report: Report) => Element} */
const intolerances = ({ intolerances: rows }) =>
  folded("Intolerances", rows?.length ? `${number(rows.length)} stated, ${rows.filter((row) => row.declined).length} declined` : "none",
    !!rows?.length && table(rows, [
      ["Customer", "grow", (row) => clipped(row.customer)],
      ["Cannot eat", "grow", (row) => clipped(row.ingredient)],
      ["Order", "", (row) => row.declined && toned("bad", "declined")],
    ]));
