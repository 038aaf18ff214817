// Every rival in a line, and the one that the address names beside us.

import { h, onPick, show } from "../shared/dom.js";
import { count, number, signed } from "../shared/format.js";
import { clipped, empty, faint, table, toned } from "../shared/parts.js";
import { href } from "./address.js";
import { Stored } from "./api.js";
import { absent, changed } from "./panel.js";
import { raceChart, toneOf } from "./race.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Comparison, Live, Rival, Rivals } from "./types.js" */

/** @type {Stored<Rivals>} */
const all = new Stored();
/** @type {Stored<Comparison>} */
const one = new Stored();
const drawRace = raceChart("duel", "duel-readout");

/**
 * @param {Live} live
 * @param {string} subject a rival's id; the best rival when it is empty
 * @returns {void}
 */
export function draw(live, subject) {
  const rivals = withLiveBalances(all.follow("/api/rivals")?.rivals ?? [], live);
  const rival = subject ? Number(subject) || 0 : rivals.find(({ us }) => !us)?.id;
  drawRace(live, rival);
  if (changed("rivals", all.version, live.standings, rival, live.status.match)) showList(rivals, live.status.team_id, rival);
  if (rival !== undefined) one.follow(`/api/rivals/${rival}`);
  if (changed("rival", one.version, all.version, rival)) showComparison(rival === undefined ? undefined : one.value);
}

/**
 * The standings are ahead of the database, and the rest of the page shows them.
 * @type {(rivals: Rival[], live: Live) => Rival[]}
 */
const withLiveBalances = (rivals, { standings = [] }) =>
  rivals.map((rival) => ({ ...rival, ...standings.find(({ id }) => id === rival.id) })).sort((a, b) => a.rank - b.rank || a.id - b.id);

/** @type {(known: unknown, text: string) => Child} */
const orDash = (known, text) => (known ? text : faint("–"));

/**
 * @param {Rival[]} rivals
 * @param {number} us
 * @param {number | undefined} picked
 * @returns {void}
 */
function showList(rivals, us, picked) {
  show("rivals-note", !!all.value?.turn && `Menus as read in turn ${all.value.turn}. Pick a rival to set it beside us.`);
  show("rivals", rivals.length === 0 ? absent(all, "No rivals seen yet", "They are stored once the first turn has begun.") :
    table(rivals, [
      ["#", "number", (row) => row.rank],
      ["Restaurant", "grow", (row) => (row.us ? clipped(`${row.name} (us)`) : h("a", { href: href("rivals", row.id), "aria-current": row.id === picked && "page" }, clipped(row.name)))],
      ["Id", "number wide-only", (row) => row.id],
      ["Balance", "number", (row) => number(row.balance)],
      ["Per turn", "number", (row) => orDash(row.trend !== null, signed(row.trend ?? 0))],
      ["Customers", "number wide-only", (row) => orDash(row.customers !== null, number(row.customers ?? 0))],
      ["Dishes", "number wide-only", (row) => number(row.menu_dishes)],
      ["Prices", "number wide-only", (row) => orDash(row.menu_dishes, `${number(row.menu_lowest_price)}–${number(row.menu_highest_price)}`)],
      ["Median", "number wide-only", (row) => orDash(row.menu_dishes, number(row.menu_median_price))],
      ["Units won", "number wide-only", (row) => number(row.auction.units)],
      ["Mean bid", "number wide-only", ({ auction }) => orDash(auction.units, (auction.paid / auction.units).toFixed(1))],
    ], (row) => ({ "data-key": row.id, "data-pick": !row.us && row.id, class: toneOf(row.id, us, picked) })));
}

/**
 * @param {Comparison | undefined} rival
 * @returns {void}
 */
function showComparison(rival) {
  const { menu = [], bids = [] } = rival ?? {};
  const source = rival || all.value?.rivals.length ? one : all;
  /** @type {(heading: string, hint?: string) => Element} */
  const none = (heading, hint) => (source === one && one.fault === "missing" ? empty("No such restaurant", "This match has none with that id.") : absent(source, heading, hint));
  const shared = menu.filter((dish) => dish.our_price);
  const cheaper = shared.filter((dish) => dish.price < (dish.our_price ?? 0));
  show("their-menu-note", rival && menu.length > 0 && `${count(menu.length, "dish", "dishes")} at a median of ${number(rival.menu_median_price)}; we list ${number(shared.length)} of them, and they undercut us on ${number(cheaper.length)}`);
  show("their-menu", menu.length === 0 ? none("No menu seen") : table(menu, [
    ["Dish", "grow", (row) => clipped(row.name)],
    ["Theirs", "number", (row) => number(row.price)],
    ["Ours", "number", (row) => orDash(row.our_price, number(row.our_price ?? 0))],
    ["Gap", "number", (row) => orDash(row.our_price, signed(row.price - (row.our_price ?? 0)))],
  ]));
  show("their-bids-note", rival && bids.length > 0 && `won in turn ${rival.auction_turn}: ${count(rival.auction.units, "unit")} for ${number(rival.auction.paid)}`);
  show("their-bids", bids.length === 0 ? none("No bids seen", "The server shows only those that won.") : table(bids, [
    ["Ingredient", "grow", (row) => clipped(row.ingredient)],
    ["Units", "number", (row) => number(row.units)],
    ["Theirs", "number", (row) => number(row.bid)],
    ["Ours", "number", (row) => orDash(row.our_bid, number(row.our_bid ?? 0))],
    ["We won", "number", (row) => (row.our_bid && !row.our_units ? toned("bad", "outbid") : orDash(row.our_bid, number(row.our_units)))],
  ]));
}

onPick("rivals", (id) => {
  location.hash = href("rivals", id);
});
