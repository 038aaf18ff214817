// What must be seen on every page: the result, that the figures are old, what is
// failing, a pause, a new match, and the organisers' latest word.

import { h, onPick, show } from "../shared/dom.js";
import { clock, number, outOf, title } from "../shared/format.js";
import { foreign } from "../shared/parts.js";
import { address, epoch, hrefIn, shownMatch } from "./address.js";
import { records, redraw } from "./api.js";
import { button, link } from "./panel.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Tone } from "../shared/parts.js" */
/** @import { Live } from "./types.js" */

/** @type {(kind: string, which: string | number) => boolean} */
const dismissed = (kind, which) => localStorage.getItem(`${kind} dismissed`) === String(which);

/** @type {(tone: Tone, heading: string, text: string, action?: Child) => Element} */
const notice = (tone, heading, text, action) =>
  h("div", { class: `notice ${tone}`, "data-key": heading }, h("p", {}, h("strong", {}, heading), " ", foreign(text)), action);

/**
 * No event says that a match is over. It shows in the game's going away, or the
 * demo's daemon with it, once a turn has ended and before another has begun.
 * @type {(live: Live | undefined, lostAt: number | undefined) => boolean}
 */
export const endedCleanly = (live, lostAt) => live?.status.phase === "stopped" && (lostAt !== undefined || !live.status.connected);

/**
 * @param {Live | undefined} live
 * @param {number | undefined} lostAt when the daemon last answered, if it no longer does
 * @param {string} earlierMatch
 * @returns {void}
 */
export function showNotices(live, lostAt, earlierMatch) {
  const over = live && endedCleanly(live, lostAt) && result(live, lostAt !== undefined);
  if (lostAt !== undefined) {
    const age = live ? `The figures below are old: they are from ${clock(new Date(lostAt).toISOString())}. ` : "";
    show("notices", over || notice("bad", "The daemon is not answering.", `${age}The page recovers by itself.`));
  } else if (live) {
    show("notices", over || gameAway(live), troubles(live), otherMatch(earlierMatch), announcement(live));
  }
}

/**
 * @param {Live} live
 * @param {boolean} daemonGone
 * @returns {Element}
 */
function result({ status: { turn, rank, restaurants, balance, connected }, standings = [] }, daemonGone) {
  const place = rank > 0 ? `in place ${outOf(rank, restaurants)}, ` : "";
  const leader = rank > 1 && standings[0] ? ` ${standings[0].name} is first, with ${number(standings[0].balance)}.` : "";
  const next = daemonGone ? "The daemon has stopped; the page recovers if it starts again." : "The game has gone; if it comes back, play goes on.";
  // If the game was still there when the daemon went, the match may be going on without us.
  return notice(connected ? "warn" : rank === 1 ? "good" : "info", `${connected ? "Our play" : "Play"} ended after turn ${number(turn)}.`, `We are ${place}with ${number(balance)}.${leader} ${next}`);
}

/**
 * @param {Live} live
 * @returns {Child}
 */
function gameAway({ status }) {
  const age = status.turn > 0 ? `The figures below are old${status.last_heartbeat ? `: it was last heard at ${clock(status.last_heartbeat)}` : ""}. ` : "";
  return !status.connected && notice("bad", "The game is not answering.", `${age}The daemon keeps trying.`);
}

/**
 * @param {string} earlierMatch
 * @returns {Child}
 */
function otherMatch(earlierMatch) {
  if (shownMatch() !== epoch.match) {
    const heading = shownMatch() === earlierMatch ? "A new match has begun." : "This is not the match in play.";
    return notice("info", heading, `You are reading ${shownMatch()}.`, link(hrefIn("", address().view), "Go to the match in play"));
  }
  return !!earlierMatch && !dismissed("match", epoch.match) && notice("info", "A new match has begun.", "The earlier one is kept.",
    h("span", { class: "links" }, link(hrefIn(earlierMatch, "turns"), "Read it"), button(`match ${epoch.match}`, "Dismiss")));
}

/**
 * @param {Live} live
 * @returns {Child[]}
 */
function troubles({ status }) {
  const failing = status.health.parts.filter(({ ok, name }) => !ok && (status.connected || !["stream", "scraper"].includes(name)));
  return [
    records.failing && notice("warn", "The records cannot be read.", "What this page shows of them may be old or incomplete. It keeps trying."),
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
  if (!latest || dismissed("announcement", Date.parse(latest.at))) return false;
  return notice("info", `The organisers, in turn ${latest.turn}:`, latest.text, button(`announcement ${Date.parse(latest.at)}`, "Dismiss"));
}

onPick("notices", (choice) => {
  const [kind, which] = choice.split(" ");
  localStorage.setItem(`${kind} dismissed`, which);
  redraw();
});
