// The flags in force, and the health of each part.

import { h, show } from "../shared/dom.js";
import { title } from "../shared/format.js";
import { badge, dot, foreign, pairs } from "../shared/parts.js";

/** @import { Live } from "./types.js" */

/** @type {(name: string, value: boolean | string) => [Element, Element | string]} */
const setting = (name, value) =>
  [h("code", {}, name), typeof value === "string" ? value : badge(value ? "good" : "plain", value ? "on" : "off")];

/**
 * @param {Live} live
 * @returns {void}
 */
export function showHouse({ status, health }) {
  show("flags", pairs([
    ...Object.entries(status.flags).map(([name, on]) => setting(name, on)),
    setting("REQUIRE_APPROVAL", status.approvals),
    setting("STRATEGY", status.strategy),
    setting("LLM_MODEL", status.model || false),
  ]));
  show("version", [status.version && `cucina ${status.version}`, status.match && `match ${status.match}`].filter(Boolean).join(" · "));
  show("health", pairs(health.parts.map(({ name, ok, essential, detail }) =>
    [dot(ok ? "good" : essential ? "bad" : "warn", title(name)), h("span", { class: ok && "faint" }, foreign(detail))])));
}
