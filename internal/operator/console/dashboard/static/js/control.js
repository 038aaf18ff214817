// Changes settings and writes to rivals, through the daemon's one control path.

import { byId, onPick, show } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { ignoreDoubleClicks } from "./act.js";
import { post, reason } from "./api.js";
import { button, sentenceList } from "./panel.js";

/** @import { Edit, EditResult } from "./types.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
ignoreDoubleClicks("dialog-buttons");
onPick("dialog-buttons", (choice) => dialog.close(choice));

/**
 * Shows what is about to happen, and waits for the person's word.
 * @param {string} heading
 * @param {string[]} sentences
 * @param {string} [verb] the button that goes ahead; with none, the dialog only informs
 * @returns {Promise<boolean>}
 */
export function ask(heading, sentences, verb) {
  show("dialog-title", heading);
  show("dialog-body", sentenceList(sentences));
  // The first button takes the focus, so a second Enter cancels.
  show("dialog-buttons", button("no", verb ? "Cancel" : "Close"), verb && button("yes", verb, { class: "primary" }));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

/** @type {(result: EditResult) => string[]} */
export const forecastProfit = ({ profit_before: before, profit_after: after }) =>
  before == null || after == null ? [] : [`Forecast profit of a turn: ${number(before)} before, ${number(after)} after.`];

/** @type {(result: EditResult) => string[]} */
export const describe = (result) => [
  ...result.changes.map(({ setting, from, to, when }) => (from === to ? `${setting} stays ${to}. ${when}` : `${setting}: ${from} → ${to}. ${when}`)),
  ...(result.lifted ?? []),
  ...(result.changes.length || result.lifted?.length ? forecastProfit(result) : ["Nothing changes."]),
  ...result.warnings.map((warning) => `Warning: ${warning}`),
];

/** @type {(edit: Edit) => Promise<EditResult>} */
export const apply = (edit) => post("/api/settings", edit);

/** @type {(edit: Edit) => Promise<EditResult>} */
export const preview = (edit) => post("/api/settings/preview", edit);

/**
 * @param {boolean} paused
 * @returns {Promise<void>}
 */
export async function setPaused(paused) {
  const [value, verb] = paused ? ["on", "Pause"] : ["off", "Resume"];
  try {
    // Where undoing is enough, no override is left to outrank the env file.
    const undoing = (await preview({ unset: ["PAUSED"] })).changes.some(({ to }) => to === value);
    const edit = undoing ? { unset: ["PAUSED"] } : { set: { PAUSED: value } };
    if (await ask(`${verb} the restaurant?`, describe(await preview(edit)), verb)) await apply(edit);
  } catch (error) {
    await ask("That did not work", [reason(error)]);
  }
}
