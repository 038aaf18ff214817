// Reads the match's state every second, and shows it.

import { lineChart } from "../shared/chart.js";
import { byId, h, onPick, show } from "../shared/dom.js";
import { clock, count, number, words } from "../shared/format.js";
import { badge, clipped, dot, empty, faint, foreign, pick, table } from "../shared/parts.js";

/** @typedef {{rank: number, id: number, name: string, client: boolean, balance: number, reputation: number, balances: number[]}} Standing */
/** @typedef {{at: string, turn: number, phase: string, call: string, reason: string, times: number}} Refusal */
/** @typedef {{id: number, name: string, refused: number, latest: Refusal[]}} Caller */
/**
 * @typedef {object} State
 * @property {string} world
 * @property {number} [seed]
 * @property {number} turn
 * @property {string} phase
 * @property {boolean} paused
 * @property {boolean} over
 * @property {string[]} [missing]
 * @property {{turn: number, text: string}[]} [announcements]
 * @property {number[]} turns
 * @property {Standing[]} standings
 * @property {Caller[]} callers
 */

const pollMs = 1000;
/** A frozen arena takes the connection and never answers. */
const patienceMs = 3000;
const chart = byId("chart");
const teamColours = new CSSStyleSheet();
document.adoptedStyleSheets = [teamColours];

/** @type {State | undefined} */
let state;
/** @type {number | undefined} the restaurant to follow; the leading rival when none is picked */
let picked;

/** @returns {Promise<void>} */
async function poll() {
  let live = true;
  try {
    state = await (await fetch("state", { signal: AbortSignal.timeout(patienceMs) })).json();
  } catch {
    live = false;
  }
  document.body.classList.toggle("stale", !live && !state?.over);
  show("connection", connection(live));
  setTimeout(poll, pollMs);
  draw();
}

/**
 * @param {boolean} live whether the arena answered
 * @returns {Element}
 */
function connection(live) {
  if (state?.over) return dot("plain", "The match is over");
  if (!live) return dot("warn", "The arena has ended, or is not answering");
  return state?.paused ? dot("warn", "Paused") : dot("good", "Live");
}

/**
 * Spreads the teams round the colour wheel, with neighbours in different shades.
 * @param {Standing[]} standings
 * @returns {void}
 */
function colourTeams(standings) {
  const ids = standings.filter(({ client }) => client).map(({ id }) => id).sort((a, b) => a - b);
  teamColours.replaceSync(ids.map((id, i) => {
    const [hue, shade] = [35 + (360 * i) / ids.length, i % 2 ? 0.1 : 0];
    return `.team-${id} { --tone: light-dark(oklch(${0.55 - shade} 0.16 ${hue}), oklch(${0.72 + shade} 0.14 ${hue})); }`;
  }).join("\n"));
}

/** @returns {void} */
function draw() {
  if (!state) return;
  const { standings, callers, announcements = [] } = state;
  const followed = picked ?? standings.find(({ client }) => !client)?.id;
  /** @type {(row: Standing) => string} the classes that colour a restaurant */
  const tone = (row) => [row.client && `team team-${row.id}`, row.id === followed && "followed"].filter(Boolean).join(" ");

  colourTeams(standings);
  drawMoment(state);
  show("standings", table(standings, [
    ["#", "number", (row) => row.rank],
    ["Restaurant", "grow", (row) => pick(row.id === followed, clipped(row.name))],
    ["Reputation", "number", (row) => row.reputation],
    ["Balance", "number", (row) => number(row.balance)],
  ], (row) => ({ "data-key": row.id, "data-pick": row.id, class: tone(row) })));
  drawChart(state, standings.filter(tone).map((row) => [row, tone(row)]));
  byId("said").hidden = announcements.length === 0;
  show("announcements", announcements.map(({ turn, text }) => h("li", {}, faint(turn ? `Turn ${turn}` : "Before the start"), foreign(text))).reverse());
  const panels = callers.filter(({ refused }) => refused > 0).map(callerPanel);
  show("callers", panels.length > 0 ? panels : h("section", { class: "panel" }, empty("No call was refused")));
}

/**
 * @param {State} state
 * @returns {void}
 */
function drawMoment({ world, seed, turn, phase, missing }) {
  show("moment",
    turn > 0 && [h("strong", {}, `Turn ${turn} `), badge("info", words(phase))],
    missing ? h("strong", {}, " Waiting for ", foreign(missing.join(", "))) : turn === 0 && h("strong", {}, "Waiting for the start"),
    faint(` world ${world}${seed === undefined ? "" : `, seed ${seed}`}`));
}

/**
 * @param {State} state
 * @param {[Standing, string][]} marked the restaurants that have a colour, with its classes
 * @returns {void}
 */
function drawChart({ turns, standings }, marked) {
  if (turns.length === 0) {
    show("readout");
    show("chart", empty("The race has not begun", "Lines appear once the first turn has ended."));
    return;
  }
  const cursor = turns.length - 1;
  show("chart", lineChart({ turns, series: standings }, { width: chart.clientWidth, height: chart.clientHeight, cursor, marked }));
  show("readout", h("span", {}, `After turn ${turns[cursor]}`),
    marked.map(([row, classes]) => h("span", { class: `dot ${classes}` }, foreign(row.name), h("strong", {}, number(row.balances[cursor])))));
}

/**
 * @param {Caller} caller
 * @returns {Element}
 */
function callerPanel({ id, name, refused, latest }) {
  return h("section", { class: "panel", "data-key": id },
    h("header", {}, h("h2", {}, foreign(name)), h("p", {}, `${count(refused, "call")} refused, newest first`)),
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
