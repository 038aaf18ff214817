// The chart of balances, with ours and one rival's picked out.

import { across, lineChart } from "../shared/chart.js";
import { byId, h, show } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { clipped, dot } from "../shared/parts.js";
import { redraw, Stored } from "./api.js";
import { absent, changed } from "./panel.js";

/** @import { Balances, Series } from "../shared/chart.js" */
/** @import { Tone } from "../shared/parts.js" */
/** @import { Live } from "./types.js" */

const openingBalance = 1000;

/** @type {Stored<Balances>} */
const history = new Stored();

/** @type {(id: number, us: number, rival: number | undefined) => Tone | undefined} */
export const toneOf = (id, us, rival) => (id === us ? "ours" : id === rival ? "info" : undefined);

/**
 * The balances as each turn ended. The turn that has just ended comes from the
 * standings, which are ahead of the database.
 * @param {Live} live
 * @returns {Balances}
 */
function balances({ status: { turn: now, phase }, standings = [] }) {
  if (!history.value) return { turns: [], series: [] };
  const { turns, series } = history.value;
  const earlier = turns.filter((turn) => !now || turn < now);
  const justEnded = phase === "stopped" ? [now] : [];
  const start = [...earlier, ...justEnded][0] === 1 ? [0] : [];
  return {
    turns: [...start, ...earlier, ...justEnded],
    series: (standings.length ? standings : series.map((line) => ({ ...line, balance: null }))).map(({ id, name, balance }) => {
      const past = series.find((line) => line.id === id)?.balances ?? [];
      return { id, name, balances: [...start.map(() => openingBalance), ...earlier.map((_, i) => past[i] ?? null), ...justEnded.map(() => balance)] };
    }),
  };
}

/**
 * Makes a chart of an element, and returns what draws it.
 * @param {string} id
 * @param {string} readoutID of the line that gives the figures under the cursor
 * @returns {(live: Live, rival: number | undefined) => void}
 */
export function raceChart(id, readoutID) {
  const chart = byId(id);
  const size = { width: 0, height: 0 };
  /** @type {number[]} */
  let turns = [];
  const cursor = followCursor(chart, () => turns);
  new ResizeObserver(([{ contentRect: { width, height } }]) => {
    Object.assign(size, { width, height });
    redraw();
  }).observe(chart);

  return (live, rival) => {
    const { standings, status: { team_id: us, turn, phase } } = live;
    history.follow("/api/balances");
    // Waiting for the observer's first word would put the first drawing a frame later.
    if (size.width === 0 && history.value) Object.assign(size, { width: chart.clientWidth, height: chart.clientHeight });
    if (size.width === 0 || !changed(id, history.version, standings, turn, phase, rival, cursor.index, size)) return;
    const data = balances(live);
    turns = data.turns;
    const at = Math.min(cursor.index, turns.length - 1);
    /** @type {[Series, Tone][]} */
    const marked = [rival, us].flatMap((picked) => data.series.filter((line) => line.id === picked)).map((line) => [line, line.id === us ? "ours" : "info"]);
    show(id, turns.length ? lineChart(data, { ...size, cursor: at, marked }) : absent(history, "The race has not begun", "Lines appear once the first turn has ended."));
    show(readoutID, turns.length > 0 && [
      h("span", {}, turns[at] ? `After turn ${number(turns[at])}` : "At the start"),
      ...marked.toReversed().map(([line, tone]) => {
        const balance = line.balances[at];
        return dot(tone, line.id === us ? "Us" : clipped(line.name), h("strong", {}, balance === null ? "–" : number(balance)));
      }),
    ]);
  };
}

/**
 * Lets the pointer and the arrow keys choose a turn.
 * @param {HTMLElement} chart
 * @param {() => number[]} turns
 * @returns {{index: number}} which is Infinity for the latest turn
 */
function followCursor(chart, turns) {
  const cursor = { index: Infinity };
  /** @type {(index: number) => void} */
  const move = (index) => {
    cursor.index = index >= turns().length - 1 ? Infinity : Math.max(index, 0);
    redraw();
  };
  /** @type {(event: PointerEvent) => void} */
  const point = ({ clientX }) => {
    const x = across(turns(), chart.clientWidth);
    const distances = turns().map((turn) => Math.abs(chart.getBoundingClientRect().left + x(turn) - clientX));
    move(distances.indexOf(Math.min(...distances)));
  };
  chart.addEventListener("pointerdown", point);
  chart.addEventListener("pointermove", point);
  chart.addEventListener("keydown", (event) => {
    const from = Math.min(cursor.index, turns().length - 1);
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: Infinity }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    move(to);
  });
  // A finger leaves as soon as it is lifted, and its choice should stay.
  chart.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && move(Infinity));
  chart.addEventListener("blur", () => move(Infinity));
  return cursor;
}
