// A turn's conversations with the model: the list, and the whole of the one that the address names.

import { byId, h, onPick, show } from "../shared/dom.js";
import { clock, count, number, title, words } from "../shared/format.js";
import { badge, faint, foreign, table, toned } from "../shared/parts.js";
import { href } from "./address.js";
import { Stored } from "./api.js";
import { absent, changed } from "./panel.js";
import { stepList } from "./steps.js";

/** @import { Tone } from "../shared/parts.js" */
/** @import { Conversation, ConversationLine, ModelRequest } from "./types.js" */

/** @type {Record<string, [Tone, string]>} */
const uses = { yes: ["good", "used"], partly: ["warn", "partly used"], no: ["bad", "not used"], unknown: ["plain", "no step"] };

/** @type {Stored<ConversationLine[]>} */
const list = new Stored();
/** @type {Stored<Conversation>} */
const whole = new Stored();
/** The address names a conversation, which the page scrolls to once it has come. */
let wantedInSight = false;

/**
 * @param {number | undefined} turn the one whose report is shown
 * @param {string} subject a conversation's number; the Chef's, or else the first, when it is empty
 * @returns {void}
 */
export function showConversations(turn, subject) {
  const lines = (turn && list.follow(`/api/turns/${turn}/conversations`)) || [];
  byId("talk").hidden = lines.length === 0;
  if (changed("conversation named", location.hash)) wantedInSight = subject !== "";
  if (!turn || lines.length === 0) return;
  const picked = subject || String((lines.find(({ agent }) => agent === "chef") ?? lines[0]).number);
  whole.follow(`/api/turns/${turn}/conversations/${encodeURIComponent(picked)}`);
  if (changed("conversations", list.version, turn, picked)) showList(turn, lines, Number(picked));
  if (changed("conversation", whole.version)) show("conversation", whole.value ? requests(whole.value) : absent(whole, "That conversation is not on record"));
  if (wantedInSight && (whole.value || whole.fault)) {
    wantedInSight = false;
    byId("talk").scrollIntoView();
  }
}

/**
 * @param {number} turn
 * @param {ConversationLine[]} lines
 * @param {number} picked
 * @returns {void}
 */
function showList(turn, lines, picked) {
  const unused = lines.filter(({ used }) => used === "no").length;
  show("talk-note", `${number(lines.length)} in turn ${number(turn)}${unused ? `, ${number(unused)} not used` : ""}`);
  show("conversations", table(lines, [
    ["Agent", "grow", (row) => h("a", { href: href("turns", turn, row.number), "aria-current": row.number === picked && "page" }, `${row.number} · ${title(row.agent)}`)],
    ["Tokens", "number", (row) => number(row.tokens)],
    ["ms", "number", (row) => number(row.took_ms)],
    ["Answer", "", (row) => toned(...uses[row.used])],
  ], (row) => ({ "data-key": row.number, "data-pick": `${turn}/${row.number}`, class: row.number === picked && "info" })));
}

/**
 * @param {Conversation} conversation
 * @returns {Element}
 */
function requests({ number: place, agent, used, tokens, cost, took_ms: took, requests: all }) {
  return h("div", { "data-key": `${all[0].at} ${place}` },
    h("p", {}, h("strong", {}, `${place} · ${title(agent)} `), badge(...uses[used]),
      faint(` ${count(all.length, "request")}, ${count(tokens, "token")}${cost === undefined ? "" : ` costing ${cost.toFixed(4)}`}, ${number(took)} ms`)),
    all.map(request));
}

/**
 * @param {ModelRequest} asked
 * @param {number} index
 * @returns {Element}
 */
function request(asked, index) {
  const { prompt, new_in_prompt: added, reply, tools, error, steps } = asked;
  return h("section", { class: "request" },
    h("h3", {}, `Request ${index + 1} · ${words(asked.phase)}`),
    h("p", { class: "faint" }, `${clock(asked.at)} · ${number(asked.prompt_tokens)} tokens in, ${number(asked.completion_tokens)} out · ${number(asked.took_ms)} ms`,
      asked.model && [" · ", foreign(asked.model)]),
    h("details", {}, h("summary", {}, added === prompt ? "Prompt" : "Prompt, after what the last one had"), h("pre", {}, foreign(added))),
    reply !== "" && quoted("Reply", reply),
    tools.map(({ name, arguments: given }) => quoted("Tool call", `${name} ${given}`)),
    error && h("p", {}, toned("bad", "It failed: "), foreign(error)),
    steps.length > 0 && h("div", {}, faint("What the agent did next"), stepList(steps)));
}

/** @type {(label: string, text: string) => Element} */
const quoted = (label, text) => h("div", {}, faint(label), h("pre", {}, foreign(text)));

onPick("conversations", (address) => {
  location.hash = href("turns", address);
});
