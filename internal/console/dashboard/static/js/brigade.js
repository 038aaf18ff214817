// What each agent has done, and its latest steps.

import { byId, h, isChecked, onPick, show } from "../shared/dom.js";
import { clock, number, title, words } from "../shared/format.js";
import { badge, empty, faint, foreign, pick, table, toned } from "../shared/parts.js";

/** @import { Live, Step } from "./types.js" */
/** @import { Tone } from "../shared/parts.js" */

const stepsShown = 80;

/** @type {Record<string, Tone>} */
const sourceTones = { rules: "plain", model: "info", fallback: "warn" };
/** @type {Record<string, string>} */
const problems = { blocked: "guard refused", refused: "game refused", failed: "no answer" };

/** @type {Live | undefined} */
let latest;
let pickedAgent = "";

/**
 * @param {Live} live
 * @returns {void}
 */
export function showBrigade(live) {
  latest = live;
  draw();
}

/** @type {(n: number) => Element | string} */
const tally = (n) => (n ? number(n) : faint("–"));

/** @returns {void} */
function draw() {
  if (!latest) return;
  show("agents", table(latest.agents, [
    ["Agent", "", (row) => pick(row.name === pickedAgent, title(row.name))],
    ["By rules", "number", (row) => tally(row.rules)],
    ["By model", "number", (row) => tally(row.model)],
    ["Fallbacks", "number", (row) => tally(row.fallback)],
    ["Tool calls", "number", (row) => tally(row.calls)],
    ["Guard refusals", "number", (row) => (row.blocked ? toned("bad", number(row.blocked)) : tally(0))],
    ["Tokens", "number", (row) => tally(row.tokens)],
  ], (row) => ({ "data-key": row.name, "data-pick": row.name, class: row.name === pickedAgent && "info" })));

  const onlyProblems = isChecked("only-problems");
  const steps = (latest.steps ?? [])
    .filter(({ agent, outcome }) => (!pickedAgent || agent === pickedAgent) && (!onlyProblems || outcome in problems))
    .slice(0, stepsShown);
  show("steps", steps.length ? stepList(steps) :
    onlyProblems ? empty("Nothing was refused", "Every call has gone through.") : empty("No steps yet", "Decisions and tool calls appear as they are made."));
}

/**
 * @param {Step[]} steps
 * @returns {Element}
 */
export function stepList(steps) {
  return h("ol", {}, steps.map((step) =>
    h("li", { class: "step", "data-key": `${step.at} ${step.agent} ${step.action}` }, h("details", {},
      h("summary", {},
        h("time", { datetime: step.at }, clock(step.at)),
        h("span", {}, title(step.agent)),
        badge(sourceTones[step.source] ?? "plain", step.source),
        h("span", { class: "clip" }, h("code", {}, step.action), h("bdi", { class: "faint" }, gist(step))),
        step.outcome in problems && badge("bad", problems[step.outcome])),
      h("div", {},
        h("p", { class: "faint" }, `Turn ${step.turn}, ${words(step.phase)}. ${step.is_call ? `A tool call of ${number(step.took_ms)} ms.` : "A decision."}`),
        h("p", {}, foreign(step.detail)),
        step.arguments && h("pre", {}, step.arguments))))));
}

/**
 * The game's replies do not say which dish they are about.
 * @param {Step} step
 * @returns {string}
 */
function gist({ detail, arguments: given = "" }) {
  const dish = /"dish_name":"([^"]+)"/.exec(given)?.[1];
  return dish ? `${dish} · ${detail}` : detail;
}

onPick("agents", (name) => {
  pickedAgent = name === pickedAgent ? "" : name;
  draw();
});
byId("only-problems").addEventListener("change", draw);
