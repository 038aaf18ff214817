// The list of turns, and the whole of the one that the address names.

import { byId, h, onPick, show } from "../shared/dom.js";
import { number, outOf } from "../shared/format.js";
import { faint, gain, table } from "../shared/parts.js";
import { href, pin } from "./address.js";
import { redraw, Stored } from "./api.js";
import { showConversations } from "./conversations.js";
import { absent, changed, pager } from "./panel.js";
import { reportSections } from "./report.js";

/** @import { Live, Page, Present, TurnDetail, TurnLine } from "./types.js" */

const pageSize = 50;

/** @type {Stored<Page<TurnLine> & {missed_turns: number[]}>} */
const turns = new Stored();
/** @type {Stored<TurnDetail>} */
const detail = new Stored();
let offset = 0;

/**
 * @param {Live} live
 * @param {string} subject a turn's number; when it is empty, the address comes to name the last finished turn
 * @param {string} conversation the number of one of its conversations
 * @returns {void}
 */
export function draw(live, subject, conversation) {
  const { status, last_turn: last } = live;
  if (changed("turns' match", status.match)) offset = 0;
  turns.follow(`/api/turns?limit=${pageSize}&offset=${offset}`);
  const chosen = subject || last?.turn || (turns.value ? turns.value.items[0]?.turn ?? status.turn : 0);
  if (chosen) pin("turns", chosen, conversation);
  detail.follow(`/api/turns/${encodeURIComponent(chosen)}`);
  const shown = detail.value?.explanation.turn ?? Number(chosen);
  const inPlay = offset === 0 && status.turn > Math.max(last?.turn ?? 0, turns.value?.items[0]?.turn ?? 0) ? status.turn : 0;
  if (changed("turns", turns.version, shown, inPlay, status.match)) showList(listRows(inPlay), shown);
  if (changed("neighbours", turns.version, detail.version, shown, inPlay, status.match)) showNeighbours(listRows(inPlay), shown);
  const present = shown === status.turn && !detail.value?.report ? presentOf(live) : undefined;
  if (changed("report", detail.version, chosen, present)) showReport(Boolean(chosen), present);
  showConversations(detail.value?.explanation.turn, conversation);
}

/**
 * What memory knows of the turn in play. It is ahead of the database, and the first page shows it.
 * @type {(live: Live) => Present}
 */
const presentOf = ({ plan, auction, auction_settled, menu }) => ({ plan, auction, auction_settled, menu });

/** @typedef {{turn: number, state: string} | TurnLine} Row */

/**
 * The list's page of finished turns, with the missed ones among them.
 * @param {number} inPlay the turn that has not finished, or 0
 * @returns {Row[]}
 */
function listRows(inPlay) {
  if (!turns.value) return [];
  const { items, missed_turns: missed, next_offset: older } = turns.value;
  const [newest, oldest] = [offset === 0 ? Infinity : items[0]?.turn, older ? items[items.length - 1].turn : 0];
  const down = missed.filter((turn) => turn < newest && turn > oldest).map((turn) => ({ turn, state: "daemon down" }));
  return [...(inPlay ? [{ turn: inPlay, state: "in play" }] : []), ...items, ...down].sort((a, b) => b.turn - a.turn);
}

/**
 * The links stay while a turn loads, and at either end, so that the focus can stay on them.
 * @param {Row[]} rows
 * @param {number} shown
 * @returns {void}
 */
function showNeighbours(rows, shown) {
  const place = rows.findIndex(({ turn }) => turn === shown);
  /** @type {(label: string, step: number, beyondTheList?: number) => Element} */
  const neighbour = (label, step, beyondTheList) => {
    const turn = (place >= 0 && rows[place + step]?.turn) || beyondTheList;
    return h("a", { href: href("turns", turn || shown), "aria-disabled": String(!turn) }, label);
  };
  show("report-note", shown > 0 && [neighbour("← Earlier", 1, detail.value?.previous_turn), neighbour("Later →", -1, detail.value?.next_turn)]);
}

/**
 * @param {Row[]} rows
 * @param {number} shown
 * @returns {void}
 */
function showList(rows, shown) {
  show("pager", pager(turns.value, pageSize));
  show("turns", rows.length === 0 ? absent(turns, "No turn has ended yet", "Each one leaves a report here.") :
    table(rows, [
      ["Turn", "", ({ turn }) => h("a", { href: href("turns", turn), "aria-current": turn === shown && "page" }, turn)],
      ["Served", "number", (row) => ("served" in row ? outOf(row.served, row.orders) : faint(row.state))],
      ["Profit", "number", (row) => "profit" in row && gain(row.profit)],
      ["Balance", "number", (row) => "balance" in row && number(row.balance)],
    ], ({ turn }) => ({ "data-key": turn, "data-pick": turn, class: turn === shown && "info" })));
  const [list, row] = [byId("turns"), byId("turns").querySelector("tr.info")];
  if (changed("turn in sight", shown, !!row) && row instanceof HTMLElement) list.scrollTop = row.offsetTop - list.clientHeight / 2;
}

/**
 * @param {boolean} chosen whether any turn is
 * @param {Present | undefined} present
 * @returns {void}
 */
function showReport(chosen, present) {
  if (!detail.value) {
    show("report-title", "Turn");
    show("report", chosen ? absent(detail, "That turn is not on record", "Turn numbers can skip, and begin again with each match.") :
      absent(detail, "Nothing to report yet", "The first turn appears here once it is planned."));
    return;
  }
  const { turn, finished, down } = detail.value.explanation;
  show("report-title", `Report on turn ${number(turn)}${finished || down ? "" : ", so far"}`);
  show("report", reportSections(detail.value, present));
}

onPick("turns", (turn) => {
  location.hash = href("turns", turn);
  if (byId("report").getBoundingClientRect().top < 0) byId("report-title").scrollIntoView();
});
onPick("pager", (to) => {
  offset = Number(to);
  redraw();
});
