// The first page: how we stand, and the turn in play.

import { onPick, show } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { clipped, empty, pick, table } from "../shared/parts.js";
import { href } from "./address.js";
import { redraw } from "./api.js";
import { figures } from "./figures.js";
import { changed, link } from "./panel.js";
import { showPass } from "./pass.js";
import { raceChart, toneOf } from "./race.js";
import { showTurn } from "./turn.js";

/** @import { Live } from "./types.js" */

const drawRace = raceChart("chart", "readout");
/** @type {number | undefined} the rival to compare with; the best one when none is picked */
let pickedRival;

/**
 * @param {Live} live
 * @returns {void}
 */
export function draw(live) {
  const { status, standings = [], service, plan, auction, auction_settled, menu, menu_final } = live;
  const rival = pickedRival ?? standings.find(({ id }) => id !== status.team_id)?.id;
  show("figures", figures(live));
  drawRace(live, rival);
  if (changed("standings", standings, rival, status.match)) showStandings(live, rival);
  if (changed("pass", service)) showPass(live);
  if (changed("turn", plan, auction, auction_settled, menu, menu_final, status.turn, status.limits_text, status.warnings, status.paused)) showTurn(live);
}

/**
 * @param {Live} live
 * @param {number | undefined} rival
 * @returns {void}
 */
function showStandings({ standings = [], status: { team_id: us } }, rival) {
  show("standings-note", rival !== undefined && link(href("rivals", rival), "Compare menus and bids"));
  show("standings", standings.length === 0 ? empty("No standings yet", "They come with the first read of the game.") :
    table(standings, [
      ["#", "number", (row) => row.rank],
      ["Restaurant", "grow", (row) => (row.id === us ? clipped(`${row.name} (us)`) : pick(row.id === rival, clipped(row.name)))],
      ["Balance", "number", (row) => number(row.balance)],
    ], (row) => ({ "data-key": row.id, "data-pick": row.id !== us && row.id, class: toneOf(row.id, us, rival) })));
}

onPick("standings", (id) => {
  pickedRival = Number(id) === pickedRival ? undefined : Number(id);
  redraw();
});
