// Keeps the page in step with the daemon, and shows the view that the address names.

import { byId, h, show } from "../shared/dom.js";
import { epoch, get } from "./api.js";
import { showApprovals } from "./approvals.js";
import { showMasthead } from "./masthead.js";
import { showNotices } from "./notices.js";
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

/** @returns {[name: string, subject: string, part: string]} as in #/turns/12/3 */
function address() {
  const [, name = "", subject = "", part = ""] = location.hash.split("/");
  return tabs.has(name) ? [name, subject, part] : ["now", "", ""];
}

/** @returns {void} */
function draw() {
  const [name, subject, part] = address();
  show("tabs", [...tabs].map(([tab, { label }]) => h("a", { href: `#/${tab}`, "aria-current": tab === name && "page" }, label)));
  for (const tab of tabs.keys()) byId(`view-${tab}`).hidden = tab !== name;
  document.body.classList.toggle("stale", lostAt !== undefined || (live?.status.connected === false && live.status.turn > 0));
  document.body.classList.toggle("answering", lostAt === undefined);
  showMasthead(live, lostAt !== undefined);
  showNotices(live, lostAt);
  if (!live) return;
  showApprovals(live);
  views.get(name)?.draw(live, subject, part);
}

/** @returns {Promise<void>} */
async function navigate() {
  const [name] = address();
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
    Object.assign(epoch, { match, stage: `${started_at} ${turn} ${frame.last_turn?.turn}` });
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
  if (new URL(oldURL).hash.split("/")[1] !== address()[0]) scrollTo(0, 0);
  navigate();
});
document.addEventListener("visibilitychange", () => document.hidden || refresh());
byId("skip").addEventListener("click", () => byId("main").focus());
keepFresh();
navigate();
