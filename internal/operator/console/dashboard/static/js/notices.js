// What must be seen on every page: that the figures are old, what is failing,
// a pause, and the organisers' latest word.

import { h, onPick, show } from "../shared/dom.js";
import { clock, title } from "../shared/format.js";
import { foreign } from "../shared/parts.js";
import { redraw } from "./api.js";
import { button } from "./panel.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Tone } from "../shared/parts.js" */
/** @import { Live } from "./types.js" */

const dismissedKey = "announcement dismissed";

/** @type {(tone: Tone, heading: string, text: string, action?: Child) => Element} */
const notice = (tone, heading, text, action) =>
  h("div", { class: `notice ${tone}`, "data-key": heading }, h("p", {}, h("strong", {}, heading), " ", foreign(text)), action);

/**
 * @param {Live | undefined} live
 * @param {number | undefined} lostAt when the daemon last answered, if it no longer does
 * @returns {void}
 */
export function showNotices(live, lostAt) {
  if (lostAt !== undefined) {
    const age = live ? `The figures below are old: they are from ${clock(new Date(lostAt).toISOString())}. ` : "";
    show("notices", notice("bad", "The daemon is not answering.", `${age}The page recovers by itself.`));
  } else if (live) {
    show("notices", troubles(live), announcement(live));
  }
}

/**
 * @param {Live} live
 * @returns {Child[]}
 */
function troubles({ status, health }) {
  const age = status.turn > 0 ? `The figures below are old${status.last_heartbeat ? `: it was last heard at ${clock(status.last_heartbeat)}` : ""}. ` : "";
  const failing = health.parts.filter(({ ok, name }) => !ok && (status.connected || !["stream", "scraper"].includes(name)));
  return [
    !status.connected && notice("bad", "The game is not answering.", `${age}The daemon keeps trying.`),
    status.paused && notice("warn", "Paused.", "The door is closed, and nothing is bid or traded."),
    ...failing.map(({ name, essential, detail }) => notice(essential || name === "play" ? "bad" : "warn", `${title(name)}:`, detail)),
  ];
}

/**
 * @param {Live} live
 * @returns {Child}
 */
function announcement({ status }) {
  const [latest] = status.announcements;
  if (!latest || String(Date.parse(latest.at)) === localStorage.getItem(dismissedKey)) return false;
  return notice("info", `The organisers, in turn ${latest.turn}:`, latest.text, button(Date.parse(latest.at), "Dismiss"));
}

onPick("notices", (at) => {
  localStorage.setItem(dismissedKey, at);
  redraw();
});
