// Makes every action happen once, however often its button is pressed.

import { byId, onPick } from "../shared/dom.js";

/**
 * Ignores a call while an earlier one for the same button or form is under way.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => Promise<unknown>} action
 * @returns {(...given: Arguments) => Promise<void>}
 */
function oneAtATime(action) {
  /** @type {Set<unknown>} */
  const busy = new Set();
  return async (...given) => {
    if (busy.has(given[0])) return;
    busy.add(given[0]);
    try {
      await action(...given);
    } finally {
      busy.delete(given[0]);
    }
  };
}

/**
 * Ignores the second click of a double click. The first may have finished by then, or
 * put another button under the pointer.
 * @param {string} id
 * @returns {void}
 */
export function ignoreDoubleClicks(id) {
  byId(id).addEventListener("click", (event) => {
    if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("button"))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, { capture: true });
}

/**
 * Is onPick, for buttons that change something.
 * @param {string} id
 * @param {(value: string) => Promise<unknown>} action
 * @returns {void}
 */
export function onAct(id, action) {
  ignoreDoubleClicks(id);
  onPick(id, oneAtATime(action));
}

/**
 * Carries out the forms inside an element.
 * @param {string} id
 * @param {(form: HTMLFormElement, submitter: HTMLElement | null) => Promise<unknown>} action
 * @returns {void}
 */
export function onSubmit(id, action) {
  const submit = oneAtATime(action);
  ignoreDoubleClicks(id);
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    submit(/** @type {HTMLFormElement} */ (event.target), event.submitter);
  });
}
