// The choice of the match that the stored views show.

import { byId, h, show } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { address, epoch, hrefIn, shownMatch, storedViews } from "./address.js";
import { Stored } from "./api.js";
import { changed } from "./panel.js";

/** @import { Live, Match } from "./types.js" */

/** @type {Stored<Match[] | null>} */
const stored = new Stored();
const choice = /** @type {HTMLSelectElement} */ (byId("match"));

/**
 * Offers the stored matches, and returns the frame for a view of the one that is shown.
 * @param {Live} live
 * @returns {Live}
 */
export function chooseMatch(live) {
  const matches = (storedViews.includes(address().view) && stored.follow("/api/matches", { match: "" })) || [];
  const shown = shownMatch();
  byId("match-choice").hidden = !matches.some(({ id }) => id !== shown);
  if (changed("matches", matches, shown, epoch.match)) {
    show("match", matches.map(({ id, turns }) => h("option", { value: id, "data-key": id }, `${id} · ${count(turns, "turn")}${id === epoch.match ? " · in play" : ""}`)));
    choice.value = shown;
  }
  if (shown === epoch.match) return live;
  // What the daemon has in memory is of the match in play, and must not mix with another's records.
  const team = matches.find(({ id }) => id === shown)?.team_id ?? live.status.team_id;
  const status = { ...live.status, match: shown, team_id: team, turn: 0, phase: "", announcements: [] };
  return { ...live, status, standings: [], messages: [], last_turn: undefined };
}

choice.addEventListener("change", () => {
  location.hash = hrefIn(choice.value, address().view);
});
