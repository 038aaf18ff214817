// Keeps the page in step with the daemon, and shows the view that the address names.

import { byId, h, show } from "../shared/dom.js";
import { address, epoch, hrefIn, pin, storedViews } from "./address.js";
import { get, records } from "./api.js";
import { showApprovals } from "./approvals.js";
import { showMasthead } from "./masthead.js";
import { chooseMatch } from "./matches.js";
import { endedCleanly, showNotices } from "./notices.js";
import * as now from "./now.js";

/** @import { Live } from "./types.js" */
/** @typedef {{draw: (live: Live, subject: string, part: string) => void}} View */

const liveEveryMs = 500;
const hiddenEveryMs = 5000;
const livePatienceMs = 4000;

/** @type {Map<string, {label: string, load: () => Promise<View>}>} a view's script is loaded when it is first shown */
const tabs = new Map(Object.entries({
  now: { label: "Now", load: async () => now },
  turns: { label: "Turns", load: () => import("./turns.js") },
  rivals: { label: "Rivals", load: () => import("./rivals.js") },
  messages: { label: "Messages", load: () => import("./messages.js") },
  brigade: { label: "Brigade", load: () => import("./brigade.js") },
  steer: { label: "Steer", load: () => import("./steer.js") },
}));

/** @type {Live | undefined} the latest frame that came */
let live;
/** @type {number | undefined} when it came, once a later one has failed to */
let lostAt;
let heardAt = Date.now();
/** @type {Map<string, View>} */
const views = new Map();
/** A browser does not try an import twice, so one that failed needs the page loaded again. */
let importFailed = false;
/** @type {string} the match that was in play before this one, if the page saw it */
let earlierMatch = "";

/** @type {() => string} */
const viewName = () => (tabs.has(address().view) ? address().view : "now");

/** @returns {void} */
function draw() {
  const [name, { subject, part, match }] = [viewName(), address()];
  /** @type {(tab: string) => string} an earlier match stays chosen from one stored view to the next */
  const tabHref = (tab) => hrefIn(storedViews.includes(tab) && match !== epoch.match ? match : "", tab);
  show("tabs", [...tabs].map(([tab, { label }]) => h("a", { href: tabHref(tab), "aria-current": tab === name && "page" }, label)));
  for (const tab of tabs.keys()) byId(`view-${tab}`).hidden = tab !== name;
  const [lost, over] = [lostAt !== undefined, endedCleanly(live, lostAt)];
  document.body.classList.toggle("stale", !over && (lost || (live?.status.connected === false && live.status.turn > 0)));
  document.body.classList.toggle("answering", !lost);
  showMasthead(live, lost, over);
  records.failing = false;
  if (live) {
    if (subject && storedViews.includes(name)) pin(name, subject, part);
    showApprovals(live);
    const shown = chooseMatch(live);
    views.get(name)?.draw(shown, subject, part);
  }
  showNotices(live, lostAt, earlierMatch);
}

/** @returns {Promise<void>} */
async function navigate() {
  const name = viewName();
  try {
    views.set(name, await (tabs.get(name)?.load() ?? now));
  } catch {
    importFailed = true;
  }
  draw();
}

/** @returns {Promise<void>} */
async function refresh() {
  /** @type {Live | undefined} */
  const frame = await get("/api/live", livePatienceMs).catch(() => undefined);
  const upgraded = frame && live && frame.status.version !== live.status.version;
  if (upgraded || (frame && importFailed && lostAt !== undefined)) location.reload();
  if (frame) {
    [live, heardAt, lostAt] = [frame, Date.now(), undefined];
    const { match, started_at, turn } = frame.status;
    if (epoch.match && match !== epoch.match) earlierMatch = epoch.match;
    Object.assign(epoch, { match, stage: `${started_at} ${match} ${turn} ${frame.last_turn?.turn}` });
  } else {
    lostAt = heardAt;
  }
  draw();
}

/** @returns {Promise<void>} */
async function keepFresh() {
  try {
    await refresh();
  } finally {
    // A tab in the background still keeps its title, and its count of approvals, up to date.
    setTimeout(keepFresh, document.hidden ? hiddenEveryMs : liveEveryMs);
  }
}

addEventListener("redraw", draw);
addEventListener("hashchange", ({ oldURL }) => {
  if (new URL(oldURL).hash.split(/[/?]/)[1] !== viewName()) scrollTo(0, 0);
  navigate();
});
document.addEventListener("visibilitychange", () => document.hidden || refresh());
byId("skip").addEventListener("click", () => byId("main").focus());
keepFresh();
navigate();
