// Draws balances as lines. It holds no state.

import { svg } from "./dom.js";
import { compact } from "./format.js";

/** @typedef {{id: number, name: string, balances: (number | null)[]}} Series */
/** @typedef {{turns: number[], series: Series[]}} Balances */

const margin = { top: 10, right: 14, bottom: 22, left: 42 };

/**
 * Round values that step from at most low to at least high.
 * @param {number} low
 * @param {number} high
 * @param {number} about how many steps
 * @returns {number[]}
 */
function ticks(low, high, about) {
  const rough = Math.max((high - low) / about, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, i) => (first + i) * step);
}

/**
 * Where a turn lies across a chart.
 * @param {number[]} turns
 * @param {number} width
 * @returns {(turn: number) => number}
 */
export function across(turns, width) {
  const [first, last] = [turns[0], turns[turns.length - 1]];
  const room = width - margin.left - margin.right;
  return (turn) => margin.left + room * (last > first ? (turn - first) / (last - first) : 0.5);
}

/**
 * @param {Balances} balances
 * @param {object} view
 * @param {number} view.width
 * @param {number} view.height
 * @param {number} view.cursor the index of the turn being read
 * @param {[Series, string][]} view.marked the lines to pick out, with their tones; the last is drawn on top
 * @returns {Element}
 */
export function lineChart({ turns, series }, { width, height, cursor, marked }) {
  const values = series.flatMap((line) => line.balances).filter((value) => value !== null);
  const levels = ticks(Math.min(0, ...values), Math.max(0, ...values), 5);
  const [low, high] = [levels[0], levels[levels.length - 1]];
  const floor = height - margin.bottom;
  const x = across(turns, width);
  /** @type {(value: number) => number} */
  const y = (value) => floor - ((floor - margin.top) * (value - low)) / (high - low);
  /** @type {(line: Series) => string} */
  const points = (line) =>
    line.balances.flatMap((value, i) => (value === null ? [] : `${x(turns[i]).toFixed(1)},${y(value).toFixed(1)}`)).join(" ");
  const [first, last] = [turns[0], turns[turns.length - 1]];

  return svg("svg", { width, height, "aria-hidden": "true" },
    svg("g", {}, levels.flatMap((level) => [
      svg("line", { class: "grid", x1: margin.left, x2: width - margin.right, y1: y(level), y2: y(level) }),
      svg("text", { x: margin.left - 8, y: y(level) + 4, "text-anchor": "end" }, compact(level)),
    ])),
    svg("g", {}, ticks(first, last, width / 60).filter((turn) => turn >= first && turn <= last).map((turn) =>
      svg("text", { x: x(turn), y: height - 4, "text-anchor": "middle" }, turn))),
    svg("g", {}, series.map((line) => svg("polyline", { class: "line", points: points(line) }))),
    svg("line", { class: "cursor", x1: x(turns[cursor]), x2: x(turns[cursor]), y1: margin.top, y2: floor }),
    marked.map(([line, tone]) => {
      const value = line.balances[cursor];
      return svg("g", {},
        svg("polyline", { class: `line ${tone}`, points: points(line) }),
        value !== null && svg("circle", { class: tone, cx: x(turns[cursor]), cy: y(value), r: 5 }));
    }));
}
