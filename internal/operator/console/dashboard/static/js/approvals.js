// Trades and messages that wait for the operator.

import { byId, h, onPick, show } from "../shared/dom.js";
import { number, title } from "../shared/format.js";
import { empty, foreign, toned } from "../shared/parts.js";
import { onAct } from "./act.js";
import { post, reason } from "./api.js";
import { changed } from "./panel.js";

/** @import { Approval, Live } from "./types.js" */

/** @type {Set<string>} those on which this page has given a verdict */
const sending = new Set();
/** @type {Approval[]} */
let pending = [];
// For a moment after a row goes, its neighbour's Confirm may lie under a click meant for it.
let shifting = false;

/**
 * @param {Live} live
 * @returns {void}
 */
export function showApprovals({ status, approvals = [] }) {
  shifting = pending.some(({ id }, place) => place < approvals.length && approvals[place].id !== id);
  const ids = approvals.map(({ id }) => id);
  // A word on one call must not be taken for a word on a later one.
  if (changed("verdict's phase", status.started_at, status.turn, status.phase) || ids.some((id) => !pending.some((call) => call.id === id))) show("verdict");
  if (pending.some(({ id }) => !ids.includes(id) && !sending.has(String(id)))) show("verdict", toned("warn", "A call lapsed, or was decided elsewhere."));
  pending = approvals;
  show("summons",
    pending.length > 0 && h("button", { class: "badge warn", type: "button", "data-pick": "" }, `${pending.length} to approve`),
    status.proposals > 0 && h("a", { class: "badge warn", href: "#/steer" }, `${status.proposals} to confirm`));
  byId("waiting").hidden = !status.approvals && pending.length === 0;
  draw();
}

/** @returns {void} */
function draw() {
  show("approvals", pending.length ? h("ol", {}, pending.map(row)) :
    empty("", "Nothing needs your word. Trades and outgoing messages wait here until their phase ends."));
}

/**
 * @param {Approval} approval
 * @returns {Element}
 */
function row({ id, agent, source, tool, purpose, preview }) {
  /** @type {(verdict: string, classes?: string) => Element} */
  const button = (verdict, classes) => h("button", {
    type: "button", class: classes, "data-pick": `${id}/${verdict}`,
    "aria-describedby": `approval-${id}`, "aria-disabled": String(shifting || sending.has(String(id))),
  }, title(verdict));
  const posts = tool === "create_market_entry";
  return h("li", { class: "approval", "data-key": id },
    h("div", { id: `approval-${id}` },
      h("p", {}, foreign(title(preview.description))),
      h("p", { class: "faint" }, [
        `${title(agent)}, ${purpose}, by ${source}`,
        preview.cost > 0 && `costs ${number(preview.cost)}`,
        preview.income > 0 && !posts && `brings ${number(preview.income)}`,
        preview.cost + preview.income > 0 && `leaves ${number(preview.balance_after)}`,
        preview.income > 0 && posts && `brings ${number(preview.income)} only if a rival takes it`,
      ].filter(Boolean).join(" · "))),
    button("reject"),
    button("confirm", "primary"));
}

onPick("summons", () => byId("waiting-title").focus());
onAct("approvals", async (choice) => {
  const [id, verdict] = choice.split("/");
  sending.add(id);
  draw();
  try {
    await post(`/api/approvals/${choice}`);
    show("verdict", verdict === "confirm" ? toned("good", "Confirmed. The Brigade page shows how it went.") : "Rejected.");
  } catch (error) {
    sending.delete(id);
    show("verdict", toned("bad", reason(error)));
  }
});
