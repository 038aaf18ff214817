// What each agent last did, the latest steps, and the health of each part.

import { byId, h, isChecked, onPick, show } from "../shared/dom.js";
import { clock, count, number, title, words } from "../shared/format.js";
import { dot, empty, faint, foreign, pairs, pick, toned } from "../shared/parts.js";
import { href } from "./address.js";
import { redraw, Stored } from "./api.js";
import { absent, changed, link, merge } from "./panel.js";
import { gist, problemBadge, stepList } from "./steps.js";

/** @import { Agent, Live, Page, Step } from "./types.js" */

const stepsShown = 80;

/** @type {Record<string, string>} */
const jobs = {
  patron: "plans the turn", chef: "bids and writes the menu", maitre: "reads the orders", brigata: "cooks and serves",
  magazzini: "trades on the market", pr: "answers rivals", evaluator: "accounts for the turn", stagista: "reads the blog",
};

/** @type {Stored<Page<Step>>} those from before the daemon started, too */
const problems = new Stored();
let pickedAgent = "";

/**
 * @param {Live} live
 * @returns {void}
 */
export function draw({ status, agents, steps = [] }) {
  show("version", [status.version && `cucina ${status.version}`, status.match && `match ${status.match}`].filter(Boolean).join(" · "));
  show("health", pairs(status.health.parts.map(({ name, ok, essential, detail }) =>
    [dot(ok ? "good" : essential ? "bad" : "warn", title(name)), h("span", { class: ok && "faint" }, foreign(detail))])));

  const onlyProblems = isChecked("only-problems");
  const stored = (onlyProblems && problems.follow(`/api/problems?limit=${stepsShown}&agent=${pickedAgent}`)?.items) || [];
  if (!changed("brigade", agents, steps, problems.version, pickedAgent, onlyProblems)) return;
  show("agents", agents.map(card));
  const recent = steps.filter((step) => (!pickedAgent || step.agent === pickedAgent) && (!onlyProblems || problemBadge(step)));
  const shown = merge(({ at, agent, action, detail }) => `${Date.parse(at)} ${agent} ${action} ${detail}`, stored, recent).slice(0, stepsShown);
  show("steps", shown.length ? stepList(shown) :
    onlyProblems ? absent(problems, "Nothing was refused", "No refusal or failure is on record in this match.") :
      empty("No steps yet", "Decisions and tool calls appear as they are made."));
}

/**
 * @param {Agent} agent
 * @returns {Element}
 */
function card({ name, last, rules, model, fallback, calls, blocked, tokens }) {
  const counts = [
    `${number(rules)} by rules`, model && `${number(model)} by model`, fallback && count(fallback, "fallback"),
    calls && count(calls, "call"), tokens && count(tokens, "token"),
  ];
  return h("div", { class: `agent${name === pickedAgent ? " picked" : ""}`, "data-key": name },
    h("div", { "data-pick": name }, pick(name === pickedAgent, h("span", {}, h("strong", {}, title(name)), " ", faint(jobs[name] ?? "")))),
    !last ? h("p", { class: "last faint" }, "It has had nothing to do lately.") : [
      h("p", { class: "last" }, h("code", {}, last.action), " ", foreign(gist(last))),
      h("p", { class: "faint" }, last.turn > 0 && [link(href("turns", last.turn), `Turn ${last.turn}`), `, ${words(last.phase)}, `], `${clock(last.at)} `, problemBadge(last)),
    ],
    h("p", { class: "counts faint" }, counts.filter(Boolean).join(" · "), blocked > 0 && toned("bad", ` · ${number(blocked)} refused by the guard`)));
}

onPick("agents", (name) => {
  pickedAgent = name === pickedAgent ? "" : name;
  redraw();
});
byId("only-problems").addEventListener("change", redraw);
