// Reads the match's state every second, and shows it.

import { lineChart } from "../shared/chart.js";
import { byId, h, onPick, show } from "../shared/dom.js";
import { clock, count, number, words } from "../shared/format.js";
import { badge, clipped, dot, empty, faint, foreign, pick, table } from "../shared/parts.js";

/** @import { Tone } from "../shared/parts.js" */
/** @typedef {{id: number, name: string, client: boolean, balance: number, reputation: number, balances: number[]}} Standing */
/** @typedef {{at: string, turn: number, phase: string, call: string, reason: string, times: number}} Refusal */
/** @typedef {{id: number, name: string, refused: number, latest: Refusal[]}} Caller */
/** @typedef {{world: string, seed: number, turn: number, phase: string, turns: number[], standings: Standing[], callers: Caller[]}} State */

const pollMs = 1000;
const chart = byId("chart");

/** @type {State | undefined} */
let state;
/** @type {number | undefined} the restaurant to follow; the leading rival when none is picked */
let picked;

/** @returns {Promise<void>} */
async function poll() {
  let live = true;
  try {
    state = await (await fetch("state")).json();
  } catch {
    live = false;
  }
  document.body.classList.toggle("stale", !live);
  show("connection", live ? dot("good", "Live") : dot("warn", "The arena has ended, or is not answering"));
  setTimeout(poll, pollMs);
  draw();
}

/** @returns {void} */
function draw() {
  if (!state) return;
  const { world, seed, turn, phase, standings, callers } = state;
  const followed = picked ?? standings.find(({ client }) => !client)?.id;
  /** @type {(row: Standing) => Tone | undefined} */
  const tone = (row) => (row.id === followed ? "info" : row.client ? "ours" : undefined);

  show("moment",
    turn ? [h("strong", {}, `Turn ${turn} `), badge("info", words(phase))] : h("strong", {}, "Waiting for the clients"),
    faint(` world ${world}, seed ${seed}`));
  show("standings", table(standings, [
    ["#", "number", (row) => 1 + standings.findIndex(({ balance }) => balance === row.balance)],
    ["Restaurant", "grow", (row) => pick(row.id === followed, clipped(row.name))],
    ["Reputation", "number", (row) => row.reputation],
    ["Balance", "number", (row) => number(row.balance)],
  ], (row) => ({ "data-key": row.id, "data-pick": row.id, class: tone(row) })));
  drawChart(state, tone);
  show("callers", callers.filter(({ id, refused }) => id !== 0 || refused > 0).map(callerPanel));
}

/**
 * @param {State} state
 * @param {(row: Standing) => Tone | undefined} tone
 * @returns {void}
 */
function drawChart({ turns, standings }, tone) {
  if (turns.length === 0) {
    show("readout");
    show("chart", empty("The race has not begun", "Lines appear once the first turn has ended."));
    return;
  }
  const cursor = turns.length - 1;
  const marked = standings.flatMap((row) => {
    const rowTone = tone(row);
    return rowTone ? [/** @type {[Standing, Tone]} */ ([row, rowTone])] : [];
  });
  show("chart", lineChart({ turns, series: standings }, { width: chart.clientWidth, height: chart.clientHeight, cursor, marked }));
  show("readout", h("span", {}, `After turn ${turns[cursor]}`),
    marked.slice(0, 3).map(([row, rowTone]) => dot(rowTone, clipped(row.name), h("strong", {}, number(row.balances[cursor])))));
}

/**
 * @param {Caller} caller
 * @returns {Element}
 */
function callerPanel({ id, name, refused, latest }) {
  return h("section", { class: "panel", "data-key": id },
    h("header", {}, h("h2", {}, foreign(name)), h("p", {}, `${count(refused, "call")} refused, newest first`)),
    latest.length === 0 ? empty("No call was refused") :
      h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": `Refused calls: ${name}` }, table(latest, [
        ["Time", "", (row) => clock(row.at)],
        ["Turn", "", (row) => (row.turn ? `${row.turn}, ${words(row.phase)}` : "before the first")],
        ["Call", "", (row) => foreign(row.call)],
        ["Reason", "reason", (row) => foreign(row.reason)],
        ["Times", "number", (row) => number(row.times)],
      ])));
}

onPick("standings", (id) => {
  picked = Number(id) === picked ? undefined : Number(id);
  draw();
});
new ResizeObserver(draw).observe(chart);
poll();
