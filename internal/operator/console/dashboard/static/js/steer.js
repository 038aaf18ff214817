// The live settings, each with a way to change it and to undo that, and the chat.

import { byId, h, show } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { badge, faint, toned } from "../shared/parts.js";
import { onAct, onSubmit } from "./act.js";
import { reason, redraw } from "./api.js";
import { showChat } from "./chat.js";
import { apply, describe, forecastProfit, preview } from "./control.js";
import { button, changed, sentenceList } from "./panel.js";

/** @import { Tone } from "../shared/parts.js" */
/** @import { Edit, Live, Setting, Timed } from "./types.js" */

/** @type {[heading: string, names: RegExp][]} the first that fits; only the very first starts open */
const groups = [
  ["Prices, bids and bans", /^(PAUSED|(MIN|MAX)_(PRICE|BID|MENU_SIZE)|BANNED_.*)$/],
  ["Trading and approvals", /^(ENABLE_|REQUIRE_)/],
  ["Strategy and spending", /^(STRATEGY|CHEF_|MAX_)/],
  ["The model and the daemon", /./],
];

const previewAfterMs = 400;

/** @type {{name: string, text: string, tone: Tone, gives?: string} | undefined} the word on the latest change, and the value that it gives */
let verdict;
/** @type {Map<string, string>} */
const inForce = new Map();
const turns = /** @type {HTMLInputElement} */ (byId("turns-held"));
let previewing = 0;

/**
 * @param {Live} live
 * @returns {void}
 */
export function draw({ status: { settings, limits_text: limits } }) {
  showChat();
  for (const setting of settings ?? []) follow(setting);
  if (!changed("settings", settings, limits, verdict)) return;
  show("limits", sentenceList(limits, "None: the policy is free to choose."));
  show("settings", groups.map(([heading], place) => {
    const members = (settings ?? []).filter(({ name }) => groups.findIndex(([, names]) => names.test(name)) === place);
    const set = members.filter(({ overridden }) => overridden).length;
    const title = [h("h3", {}, heading), set > 0 && badge("ours", `${set} set`)];
    return place === 0 ? h("div", {}, members.map(row)) : h("details", { class: "fold" }, h("summary", {}, title), members.map(row));
  }));
}

/**
 * Drops what was typed for a setting, and said of it, once its value has changed.
 * @param {Setting} setting
 * @returns {void}
 */
function follow({ name, value }) {
  if (inForce.has(name) && inForce.get(name) !== value) {
    byId(`setting-${name}`).closest("form")?.reset();
    if (verdict?.name === name && verdict.gives !== value) verdict = undefined;
  }
  inForce.set(name, value);
}

/** @type {(timed: Timed) => Element} */
const timedBadge = ({ value, turns: held, first_turn: first, last_turn: last }) =>
  badge("info", `${value} ${first === 0 ? `for the first ${count(held, "turn")}` : first === last ? `in turn ${first}` : `in turns ${first} to ${last}`}`);

/**
 * @param {Setting} setting
 * @returns {Element}
 */
function row({ name, value, source, help, overridden, timed }) {
  const [id, isSwitch] = [`setting-${name}`, value === "on" || (value === "off" && name !== "LLM_MODE")];
  return h("form", { class: "setting", "data-key": name },
    h("label", { for: id }, h("code", {}, name), " ", source !== "default" && badge(overridden ? "ours" : "plain", source),
      (timed ?? []).map(timedBadge), faint(help)),
    h("div", { class: "inline" },
      isSwitch ? h("button", { id, type: "submit", role: "switch", "aria-checked": String(value === "on"), name: "value", value: value === "on" ? "off" : "on" }, value) : [
        h("input", { id, name: "value", value: value === "none" ? "" : value, placeholder: "none", autocomplete: "off", spellcheck: "false" }),
        h("button", { type: "submit", "aria-label": `Set ${name}` }, "Set"),
      ],
      button(name, "Undo", { "aria-label": `Undo ${name}`, "aria-disabled": String(!overridden && !timed?.length) })),
    h("p", { role: "status" }, verdict?.name === name && toned(verdict.tone, verdict.text)));
}

/**
 * @param {string} name
 * @param {Edit} edit
 * @returns {Promise<void>}
 */
async function change(name, edit) {
  clearTimeout(previewing);
  previewing = 0;
  try {
    const result = await apply(edit);
    verdict = { name, text: describe(result).join(" "), tone: "good", gives: result.changes[0]?.to };
    byId(`setting-${name}`).closest("form")?.reset(); // so that the field shows the value in force again
    turns.value = "";
  } catch (error) {
    verdict = { name, text: `${reason(error)}\nIn force: ${inForce.get(name)}.`, tone: "bad" };
  }
  redraw();
}

/** @type {(name: string, value: unknown) => Edit} */
const setting = (name, value) => ({ set: { [name]: String(value).trim() || "none" }, turns: turns.valueAsNumber || undefined });

onSubmit("settings", async (form, submitter) => {
  const name = form.dataset.key ?? "";
  if (turns.reportValidity()) await change(name, setting(name, new FormData(form, submitter).get("value")));
});
onAct("settings", (name) => change(name, { unset: [name] }));

// What a value would cost shows as it is typed, before it is set.
byId("settings").addEventListener("input", ({ target }) => {
  const { form, value } = /** @type {HTMLInputElement} */ (target);
  const name = form?.dataset.key ?? "";
  clearTimeout(previewing);
  const timer = previewing = setTimeout(async () => {
    const cost = await preview(setting(name, value)).then(forecastProfit, () => []); // Set says what is wrong with it
    if (timer !== previewing) return;
    verdict = { name, text: [`Not set yet. In force: ${inForce.get(name)}.`, ...cost].join(" "), tone: "plain" };
    redraw();
  }, previewAfterMs);
});
