// The live settings, each with a way to change it and to undo that, and the chat.

import { byId, h, onPick, show } from "../shared/dom.js";
import { badge, toned } from "../shared/parts.js";
import { reason, redraw } from "./api.js";
import { showChat } from "./chat.js";
import { apply, describe } from "./control.js";
import { button, changed, sentenceList } from "./panel.js";

/** @import { Edit, Live, Setting } from "./types.js" */

/** @type {[heading: string, names: RegExp][]} the first that fits; only the very first starts open */
const groups = [
  ["Prices, bids and bans", /^(PAUSED|(MIN|MAX)_(PRICE|BID|MENU_SIZE)|BANNED_.*)$/],
  ["Trading and approvals", /^(ENABLE_|REQUIRE_)/],
  ["Strategy and spending", /^(STRATEGY|CHEF_|MAX_)/],
  ["The model and the daemon", /./],
];

/** @type {{name: string, text: string, ok: boolean, value?: string}} what came of the latest change, and the value that it gave */
let verdict = { name: "", text: "", ok: true };

/**
 * @param {Live} live
 * @returns {void}
 */
export function draw({ status: { settings, limits_text: limits } }) {
  showChat();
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
 * @param {Setting} setting
 * @returns {Element}
 */
function row({ name, value, source, help, overridden }) {
  const [id, isSwitch] = [`setting-${name}`, value === "on" || (value === "off" && name !== "LLM_MODE")];
  const stillTrue = verdict.name === name && (verdict.value ?? value) === value;
  return h("form", { class: "setting", "data-key": name },
    h("label", { for: id }, h("code", {}, name), " ", source !== "default" && badge(overridden ? "ours" : "plain", source), h("span", { class: "faint" }, help)),
    h("div", { class: "inline" },
      isSwitch ? h("button", { id, type: "submit", role: "switch", "aria-checked": String(value === "on"), name: "value", value: value === "on" ? "off" : "on" }, value) : [
        h("input", { id, name: "value", value: value === "none" ? "" : value, placeholder: "none", autocomplete: "off", spellcheck: "false" }),
        h("button", { type: "submit", "aria-label": `Set ${name}` }, "Set"),
      ],
      button(name, "Undo", { "aria-label": `Undo ${name}`, "aria-disabled": String(!overridden) })),
    h("p", { role: "status" }, stillTrue && toned(verdict.ok ? "good" : "bad", verdict.text)));
}

/**
 * @param {string} name
 * @param {Edit} edit
 * @returns {Promise<void>}
 */
async function change(name, edit) {
  try {
    const result = await apply(edit);
    verdict = { name, text: describe(result).join(" "), ok: true, value: result.changes[0]?.to };
    byId(`setting-${name}`).closest("form")?.reset(); // so that the field shows the value in force again
  } catch (error) {
    verdict = { name, text: reason(error), ok: false };
  }
  redraw();
}

byId("settings").addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const name = form.dataset.key ?? "";
  change(name, { set: { [name]: String(new FormData(form, event.submitter).get("value")).trim() || "none" } });
});
onPick("settings", (name) => change(name, { unset: [name] }));
