// The balance chart and the standings beside it.

import { Stored } from "./api.js";
import { across, lineChart } from "../shared/chart.js";
import { byId, h, onPick, show } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { clipped, dot, empty, pick, table } from "../shared/parts.js";

/** @import { Balances, Series } from "../shared/chart.js" */
/** @import { Live } from "./types.js" */
/** @import { Tone } from "../shared/parts.js" */

const openingBalance = 1000;

/** @type {Stored<Balances>} */
const history = new Stored();
const chart = byId("chart");

/** @type {Live | undefined} */
let latest;
/** @type {number | undefined} the rival to compare with; the best one when none is picked */
let pickedRival;
/** @type {number | undefined} the index of the turn being read; the last when there is none */
let cursor;

/** @returns {Promise<void>} */
export async function loadRace() {
  await history.load("/api/balances");
  draw();
}

/** @returns {void} */
export function forgetRace() {
  history.forget();
}

/**
 * @param {Live} live
 * @returns {void}
 */
export function showRace(live) {
  latest = live;
  draw();
}

/**
 * The balances as each turn ended. A turn in play is left out: having paid for
 * its stock and sold none, it would look like a loss.
 * @returns {Balances}
 */
function balances() {
  if (!latest?.standings || !history.value) return { turns: [], series: [] };
  const { status: { turn: now, phase }, standings } = latest;
  const { turns, series } = history.value;
  const earlier = turns.filter((turn) => turn < now);
  const justEnded = phase === "stopped" ? [now] : [];
  const start = [...earlier, ...justEnded][0] === 1 ? [0] : [];
  return {
    turns: [...start, ...earlier, ...justEnded],
    series: standings.map(({ id, name, balance }) => {
      const past = series.find((line) => line.id === id)?.balances ?? [];
      return { id, name, balances: [...start.map(() => openingBalance), ...earlier.map((_, i) => past[i] ?? null), ...justEnded.map(() => balance)] };
    }),
  };
}

/** @returns {void} */
function draw() {
  if (!latest) return;
  const { standings = [], status: { team_id: us } } = latest;
  const rival = pickedRival ?? standings.find(({ id }) => id !== us)?.id;
  /** @type {(id: number) => Tone | undefined} */
  const tone = (id) => (id === us ? "ours" : id === rival ? "info" : undefined);

  show("standings", standings.length === 0 ? empty("No standings yet", "They come with the first read of the game.") :
    table(standings, [
      ["#", "number", (row) => row.rank],
      ["Restaurant", "grow", (row) => (row.id === us ? clipped(`${row.name} (us)`) : pick(row.id === rival, clipped(row.name)))],
      ["Balance", "number", (row) => number(row.balance)],
    ], (row) => ({ "data-key": row.id, "data-pick": row.id !== us && row.id, class: tone(row.id) })));
  drawChart(us, rival);
}

/**
 * @param {number} us
 * @param {number | undefined} rival
 * @returns {void}
 */
function drawChart(us, rival) {
  const data = balances();
  if (data.turns.length === 0) {
    show("readout");
    show("chart", history.failed
      ? empty("The database is not answering", "Play goes on from memory, and the chart returns with it.")
      : empty("The race has not begun", "Lines appear once the first turn has ended."));
    return;
  }
  const at = Math.min(cursor ?? Infinity, data.turns.length - 1);
  /** @type {(id: number | undefined, tone: Tone) => [Series, Tone][]} */
  const mark = (id, tone) => data.series.filter((line) => line.id === id).map((line) => [line, tone]);
  const marked = [...mark(rival, "info"), ...mark(us, "ours")];

  show("chart", lineChart(data, { width: chart.clientWidth, height: chart.clientHeight, cursor: at, marked }));
  show("readout",
    h("span", {}, data.turns[at] ? `After turn ${number(data.turns[at])}` : "At the start"),
    marked.toReversed().map(([line, tone]) => {
      const balance = line.balances[at];
      return dot(tone, line.id === us ? "Us" : clipped(line.name), h("strong", {}, balance === null ? "–" : number(balance)));
    }));
}

/**
 * @param {number | undefined} index
 * @returns {void}
 */
function moveCursor(index) {
  cursor = index;
  draw();
}

chart.addEventListener("pointermove", ({ clientX }) => {
  const { turns } = balances();
  const x = across(turns, chart.clientWidth);
  const distances = turns.map((turn) => Math.abs(chart.getBoundingClientRect().left + x(turn) - clientX));
  if (turns.length) moveCursor(distances.indexOf(Math.min(...distances)));
});
chart.addEventListener("keydown", (event) => {
  const last = balances().turns.length - 1;
  const from = cursor ?? last;
  const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: last }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  moveCursor(to >= last ? undefined : Math.max(to, 0));
});
chart.addEventListener("pointerleave", () => moveCursor(undefined));
chart.addEventListener("blur", () => moveCursor(undefined));
new ResizeObserver(draw).observe(chart);
onPick("standings", (id) => {
  pickedRival = Number(id) === pickedRival ? undefined : Number(id);
  draw();
});
