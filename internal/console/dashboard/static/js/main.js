// Keeps the page in step with the daemon. The live parts come from its memory,
// twice a second; the rest comes from its database, when a turn ends.

import { get } from "./api.js";
import { showApprovals } from "./approvals.js";
import { showBrigade } from "./brigade.js";
import { showHouse } from "./house.js";
import { loadMessages, showMessages } from "./messages.js";
import { showOverview, showUnreachable } from "./overview.js";
import { showPass } from "./pass.js";
import { forgetPast, loadPast } from "./past.js";
import { forgetRace, loadRace, showRace } from "./race.js";
import { showTurn } from "./turn.js";

/** @import { Live } from "./types.js" */

const liveEveryMs = 500;
// The database is written behind play, so it is read again now and then.
const storedEveryMs = 5000;

/**
 * Draws a panel only when what it shows has changed. The browser may share a
 * processor with the daemon.
 * @param {(live: Live) => void} draw
 * @param {(live: Live) => unknown[]} shown
 * @returns {(live: Live) => void}
 */
function onChange(draw, shown) {
  let drawn = "";
  return (live) => {
    const now = JSON.stringify(shown(live));
    if (now !== drawn) draw(live);
    drawn = now;
  };
}

const panels = [
  showOverview,
  showApprovals,
  onChange(showRace, ({ standings, status }) => [standings, status.turn, status.phase]),
  onChange(showPass, ({ service }) => [service]),
  onChange(showTurn, ({ plan, auction, auction_settled, menu, menu_final }) => [plan, auction, auction_settled, menu, menu_final]),
  onChange(showBrigade, ({ agents, steps }) => [agents, steps]),
  onChange(showMessages, ({ messages }) => [messages]),
  showHouse,
];

const stored = { match: "", stage: "", readAt: 0, busy: false };

/**
 * @param {Live} live
 * @returns {Promise<void>}
 */
async function refreshStored({ status, last_turn }) {
  const stage = `${status.match} ${status.turn} ${last_turn?.turn}`;
  if (stored.busy || (stage === stored.stage && Date.now() - stored.readAt < storedEveryMs)) return;
  if (status.match !== stored.match) {
    forgetRace();
    forgetPast();
  }
  Object.assign(stored, { match: status.match, stage, readAt: Date.now(), busy: true });
  await Promise.allSettled([loadRace(), loadPast(), loadMessages()]);
  stored.busy = false;
}

/** @returns {Promise<void>} */
async function refresh() {
  /** @type {Live | undefined} */
  const live = await get("/api/live").catch(() => undefined);
  document.body.classList.toggle("stale", !live);
  if (!live) {
    showUnreachable();
    return;
  }
  refreshStored(live);
  for (const draw of panels) draw(live);
}

/** @returns {Promise<void>} */
async function keepFresh() {
  try {
    await refresh();
  } finally {
    // A tab in the background still keeps its title, and its count of approvals, up to date.
    setTimeout(keepFresh, document.hidden ? storedEveryMs : liveEveryMs);
  }
}

keepFresh();
