// The conversation with the model, and its proposals.

import { byId, h, show } from "../shared/dom.js";
import { clock, title } from "../shared/format.js";
import { badge, empty, faint, foreign, toned } from "../shared/parts.js";
import { onAct, onSubmit } from "./act.js";
import { post, reason, redraw, Stored } from "./api.js";
import { button, changed, sentenceList } from "./panel.js";

/** @import { Tone } from "../shared/parts.js" */
/** @import { Answer, Exchange, Proposal } from "./types.js" */

const everyMs = 700;

/** @type {Record<string, Tone>} */
const tones = { pending: "warn", confirmed: "good", failed: "bad" };
/** @type {Record<string, string>} */
const origins = { mcp: "an MCP client", announcement: "an announcement", chat: "another chat" };

/** @type {Stored<{unavailable?: string, exchanges: Exchange[]}>} */
const conversation = new Stored();
const [log, form] = [byId("chat"), byId("chat-form")];
const draft = /** @type {HTMLInputElement} */ (byId("chat-text"));

/** @returns {void} */
export function showChat() {
  const { unavailable, exchanges = [] } = conversation.follow("/api/chat", { everyMs, match: "" }) ?? {};
  if (!changed("chat", conversation.version)) return;
  const last = exchanges.at(-1);
  form.hidden = Boolean(unavailable);
  show("chat", last ? h("ol", {}, exchanges.map(exchange)) :
    unavailable ? empty("No model", title(unavailable).replace("\n", ". ")) : empty("Ask about the match", "or ask for a change, such as “cap our prices at 300”."));
  if (changed("chat's end", last)) log.scrollTop = log.scrollHeight;
}

/** @type {(exchange: Exchange) => Element} */
const exchange = ({ id, message, answer, error, proposals = [], from }) => h("li", { "data-key": id },
  from ? h("p", { class: "faint" }, `From ${origins[from]}`) : [
    h("div", { class: "message outgoing" }, h("p", {}, foreign(message))),
    h("div", { class: "message" }, answer ? reply(answer) : h("p", {}, error ? toned("bad", title(error)) : faint("Thinking…"))),
  ],
  // Buttons appear only once nothing above them will move.
  answer || error || from ? proposals.map(proposal) : []);

/** @type {(answer: Answer) => Element[]} */
const reply = ({ answer, queries, warnings }) => [
  h("p", {}, foreign(answer)),
  h("footer", {}, h("p", {},
    queries.length > 0 && faint(`From: ${[...new Set(queries.map(({ tool }) => tool))].join(", ")}. `),
    warnings.length > 0 && toned("warn", warnings.join(" ")))),
];

/** @type {(proposal: Proposal) => Element} */
const proposal = ({ id, preview, state, lapses_at: lapses, result }) =>
  h("div", { class: `proposal ${tones[state] ?? "plain"}`, "data-key": id },
    h("p", {}, h("strong", {}, "Proposal "), badge(tones[state] ?? "plain", state), state === "pending" && lapses && faint(` lapses at ${clock(lapses)}`)),
    h("div", { id: `proposal-${id}` }, sentenceList(state === "confirmed" && result ? result : [...preview, ...(result ?? [])])),
    state === "pending" && h("div", { class: "buttons" },
      button(`${id}/reject`, "Reject", { "aria-describedby": `proposal-${id}` }),
      button(`${id}/confirm`, "Confirm", { class: "primary", "aria-describedby": `proposal-${id}` })));

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<boolean>} whether the daemon took it
 */
async function tell(path, body) {
  const fault = await post(path, body).then(() => "", reason);
  show("chat-fault", toned("bad", title(fault)));
  conversation.expire();
  redraw();
  return !fault;
}

onSubmit("chat-form", async () => {
  const message = draft.value;
  if ((await tell("/api/chat", { message })) && draft.value === message) draft.value = "";
});
onAct("chat", (choice) => {
  const [id, verdict] = choice.split("/");
  return tell("/api/proposals/verdict", { proposal: Number(id), confirm: verdict === "confirm" });
});
