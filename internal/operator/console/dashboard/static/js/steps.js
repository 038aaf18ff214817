// Lays out the agents' steps.

import { h } from "../shared/dom.js";
import { clock, number, title, words } from "../shared/format.js";
import { badge, foreign } from "../shared/parts.js";

/** @import { Tone } from "../shared/parts.js" */
/** @import { Step } from "./types.js" */

/** @type {Record<string, Tone>} */
const sourceTones = { rules: "plain", model: "info", fallback: "warn", operator: "ours" };
/** @type {Record<string, string>} */
const problems = { blocked: "guard refused", refused: "game refused", failed: "no answer" };

/** @type {(step: Step) => Element | false} */
export const problemBadge = ({ outcome, detail }) =>
  outcome in problems && badge("bad", outcome === "blocked" && /the operator (rejected|did not confirm) it/.test(detail) ? "not approved" : problems[outcome]);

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
        problemBadge(step)),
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
export function gist({ detail, arguments: given = "" }) {
  const dish = /"dish_name":"([^"]+)"/.exec(given)?.[1];
  return dish ? `${dish} · ${detail}` : detail;
}
