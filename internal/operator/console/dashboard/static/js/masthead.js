// The turn and phase, the connection, and the button that pauses the restaurant.

import { h, show } from "../shared/dom.js";
import { number, words } from "../shared/format.js";
import { dot } from "../shared/parts.js";
import { onAct } from "./act.js";
import { button } from "./panel.js";

/** @import { Live } from "./types.js" */

const phases = ["speaking", "closed_bid", "waiting", "serving", "stopped"];

/**
 * @param {Live | undefined} live
 * @param {boolean} lost whether the daemon has stopped answering
 * @param {boolean} over whether play has ended
 * @returns {void}
 */
export function showMasthead(live, lost, over) {
  show("connection", over ? dot("plain", lost ? "The daemon has stopped" : "Play has ended") : lost ? dot("bad", "The daemon is not answering") : live && connection(live));
  if (!live) return;
  const { status, approvals = [] } = live;
  const waiting = approvals.length + status.proposals;
  const prefix = over ? "Ended · " : lost || !status.connected ? "Offline · " : waiting ? `(${waiting}) ` : "";
  document.title = prefix + (status.turn ? `Turn ${status.turn} · ${words(status.phase)} · Cucina` : "Cucina");
  show("moment",
    h("strong", {}, status.turn ? `Turn ${number(status.turn)}` : "No turn yet"),
    h("ol", { class: "phases", "aria-label": "Phase" },
      phases.map((phase) => h("li", { "aria-current": phase === status.phase && "step" }, words(phase)))));
  show("pause", button(status.paused ? "resume" : "pause", status.paused ? "Resume" : "Pause", { class: status.paused && "primary", "aria-disabled": String(lost) }));
}

/**
 * @param {Live} live
 * @returns {Element}
 */
function connection({ status }) {
  if (!status.connected) return dot("bad", "Not connected to the game");
  if (status.unsure) return dot("warn", "Finding its place in the game");
  const troubled = status.health.parts.find((part) => !part.ok);
  const connected = status.dry_run ? "Connected, dry run" : "Connected";
  return troubled ? dot("warn", `${connected} · check ${troubled.name}`) : dot("good", connected);
}

onAct("pause", async (choice) => (await import("./control.js")).setPaused(choice === "pause"));
