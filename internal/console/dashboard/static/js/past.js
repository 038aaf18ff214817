// The list of finished turns, and the report of the one that is picked.

import { Stored } from "./api.js";
import { h, onPick, show } from "../shared/dom.js";
import { number, outOf } from "../shared/format.js";
import { empty, gain, pick, table } from "../shared/parts.js";
import { reportSections } from "./report.js";

/** @import { Page, Report, Step, Ticket, TurnLine } from "./types.js" */

const pageSize = 50;

/** @type {Stored<Page<TurnLine>>} */
const turns = new Stored();
/** @type {Stored<{report: Report, lost: Page<Ticket>, problems: Page<Step>}>} */
const account = new Stored();

let offset = 0;
/** @type {number | undefined} the newest turn is followed until one is picked */
let pickedTurn;

/** @type {() => number | undefined} */
const shownTurn = () => pickedTurn ?? turns.value?.items[0]?.turn;

/** @returns {Promise<void>} */
export async function loadPast() {
  await turns.load(`/api/turns?limit=${pageSize}&offset=${offset}`);
  drawTurns();
  await loadReport();
}

/** @returns {void} */
export function forgetPast() {
  turns.forget();
  account.forget();
  offset = 0;
  pickedTurn = undefined;
}

/** @returns {Promise<void>} */
async function loadReport() {
  if (shownTurn()) await account.load(`/api/turns/${shownTurn()}`);
  drawReport();
}

/** @type {() => Element} */
const unavailable = () => empty("The database is not answering", "Play goes on from memory, and reports return with it.");

/** @returns {void} */
function drawTurns() {
  const { items = [], total = 0, next_offset: older } = turns.value ?? {};
  /** @type {(label: string, to: number | undefined) => Element} */
  const button = (label, to) => h("button", { type: "button", "data-pick": to ?? "", "aria-disabled": String(to === undefined) }, label);
  show("pager", total > pageSize && [button("Newer", offset > 0 ? offset - pageSize : undefined), button("Older", older)]);
  show("turns", items.length === 0 ? (turns.failed ? unavailable() : empty("No turn has ended yet", "Each one leaves a report here.")) :
    table(items, [
      ["Turn", "", (row) => pick(row.turn === shownTurn(), row.turn)],
      ["Served", "number", (row) => outOf(row.served, row.orders)],
      ["Profit", "number", (row) => gain(row.profit)],
      ["Balance", "number", (row) => number(row.balance)],
    ], (row) => ({ "data-key": row.turn, "data-pick": row.turn, class: row.turn === shownTurn() && "info" })));
}

/** @returns {void} */
function drawReport() {
  // After a failed read, the report in hand may be another turn's.
  const shown = account.value?.report.turn === shownTurn() ? account.value : undefined;
  show("report-title", shown ? `Report on turn ${number(shown.report.turn)}` : "Report");
  show("report-note", shown && `cucina report --turn ${shown.report.turn}`);
  show("report", shown ? reportSections(shown.report, shown.lost, shown.problems) :
    turns.failed || account.failed ? unavailable() : empty("Nothing to report yet", "The Evaluator writes one as each turn ends."));
}

onPick("turns", (turn) => {
  pickedTurn = Number(turn) === pickedTurn ? undefined : Number(turn);
  drawTurns();
  loadReport();
});
onPick("pager", (to) => {
  offset = Number(to);
  loadPast();
});
