// The list of turns, and the whole of the one that the address names.

import { byId, h, onPick, show } from "../shared/dom.js";
import { number, outOf } from "../shared/format.js";
import { faint, gain, table } from "../shared/parts.js";
import { epoch, redraw, Stored } from "./api.js";
import { showConversations } from "./conversations.js";
import { absent, changed, link, pager } from "./panel.js";
import { reportSections } from "./report.js";

/** @import { Live, Page, Present, TurnDetail, TurnLine } from "./types.js" */

const pageSize = 50;

/** @type {Stored<Page<TurnLine>>} */
const turns = new Stored();
/** @type {Stored<TurnDetail>} */
const detail = new Stored();
let offset = 0;

/**
 * @param {Live} live
 * @param {string} subject a turn's number; the last finished turn is followed when it is empty
 * @param {string} conversation the number of one of its conversations
 * @returns {void}
 */
export function draw(live, subject, conversation) {
  const { status, last_turn: last } = live;
  if (changed("turns' match", epoch.match)) offset = 0;
  turns.follow(`/api/turns?limit=${pageSize}&offset=${offset}`);
  detail.follow(`/api/turns/${encodeURIComponent(subject || 0)}`);
  const shown = detail.value?.explanation.turn ?? Number(subject);
  const inPlay = offset === 0 && status.turn > Math.max(last?.turn ?? 0, turns.value?.items[0]?.turn ?? 0) ? status.turn : 0;
  if (changed("turns", turns.version, shown, inPlay)) showList(shown, inPlay);
  const present = shown === status.turn && !detail.value?.report ? presentOf(live) : undefined;
  if (changed("report", detail.version, subject, turns.version, inPlay, present)) showReport(subject, inPlay, present);
  showConversations(detail.value?.explanation.turn, conversation);
}

/**
 * What memory knows of the turn in play. It is ahead of the database, and the first page shows it.
 * @type {(live: Live) => Present}
 */
const presentOf = ({ plan, auction, auction_settled, menu }) => ({ plan, auction, auction_settled, menu });

/**
 * @param {number} shown
 * @param {number} inPlay the turn that has not finished, or 0
 * @returns {void}
 */
function showList(shown, inPlay) {
  /** @type {({turn: number} | TurnLine)[]} */
  const rows = [...(inPlay && turns.value ? [{ turn: inPlay }] : []), ...(turns.value?.items ?? [])];
  show("pager", pager(turns.value, pageSize));
  show("turns", rows.length === 0 ? absent(turns, "No turn has ended yet", "Each one leaves a report here.") :
    table(rows, [
      ["Turn", "", ({ turn }) => h("a", { href: `#/turns/${turn}`, "aria-current": turn === shown && "page" }, turn)],
      ["Served", "number", (row) => ("served" in row ? outOf(row.served, row.orders) : faint("in play"))],
      ["Profit", "number", (row) => "profit" in row && gain(row.profit)],
      ["Balance", "number", (row) => "balance" in row && number(row.balance)],
    ], ({ turn }) => ({ "data-key": turn, "data-pick": turn, class: turn === shown && "info" })));
  const [list, row] = [byId("turns"), byId("turns").querySelector("tr.info")];
  if (changed("turn in sight", shown, !!row) && row instanceof HTMLElement) list.scrollTop = row.offsetTop - list.clientHeight / 2;
}

/**
 * @param {string} subject
 * @param {number} inPlay
 * @param {Present | undefined} present
 * @returns {void}
 */
function showReport(subject, inPlay, present) {
  if (!detail.value) {
    show("report-title", "Turn");
    show("report-note");
    show("report", subject ? absent(detail, "That turn is not on record", "Turn numbers can skip, and begin again with each match.") :
      absent(detail, "Nothing to report yet", "The first turn appears here once it is planned."));
    return;
  }
  const { turn, finished } = detail.value.explanation;
  const [earlier, later] = [detail.value.previous_turn, detail.value.next_turn || (inPlay > turn ? inPlay : 0)];
  show("report-title", `Report on turn ${number(turn)}${finished ? "" : ", so far"}`);
  show("report-note", earlier > 0 && link(`#/turns/${earlier}`, "← Earlier"), later > 0 && link(`#/turns/${later}`, "Later →"));
  show("report", reportSections(detail.value, present));
}

onPick("turns", (turn) => {
  location.hash = `#/turns/${turn}`;
  if (byId("report").getBoundingClientRect().top < 0) byId("report-title").scrollIntoView();
});
onPick("pager", (to) => {
  offset = Number(to);
  redraw();
});
