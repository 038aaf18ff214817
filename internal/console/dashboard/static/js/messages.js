// Conversations with rivals, newest first.

import { Stored } from "./api.js";
import { byId, h, isChecked, show } from "../shared/dom.js";
import { words } from "../shared/format.js";
import { badge, clipped, empty, faint, foreign } from "../shared/parts.js";

/** @import { Live, Message, Page } from "./types.js" */

/** @type {Stored<Page<Message>>} those from before the daemon started, too */
const history = new Stored();
/** @type {Message[]} */
let recent = [];

/** @returns {Promise<void>} */
export async function loadMessages() {
  await history.load(`/api/messages?limit=50&flagged=${isChecked("only-flagged")}`);
  draw();
}

/**
 * @param {Live} live
 * @returns {void}
 */
export function showMessages({ messages = [] }) {
  recent = messages;
  draw();
}

/** @type {(message: Message) => string} */
const identity = ({ at, rival_id, outgoing, text }) => `${Date.parse(at)} ${rival_id} ${outgoing} ${text.length}`;

/** @returns {void} */
function draw() {
  const onlyFlagged = isChecked("only-flagged");
  const unique = new Map([...recent, ...(history.value?.items ?? [])].map((message) => [identity(message), message]));
  const messages = [...unique.values()]
    .filter(({ flagged }) => flagged || !onlyFlagged)
    .sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  show("messages", messages.length ? h("ol", {}, messages.map(bubble)) :
    onlyFlagged ? empty("Nothing is flagged", "The PR flags what it cannot judge.") : empty("No messages", "What rivals write, and our replies, appear here."));
}

/**
 * @param {Message} message
 * @returns {Element}
 */
function bubble(message) {
  const { outgoing, flagged, route } = message;
  return h("li", { class: `message${outgoing ? " outgoing" : ""}${flagged ? " flagged" : ""}`, "data-key": identity(message) },
    h("header", {},
      faint(outgoing ? "To" : "From"),
      clipped(message.rival_name || `restaurant ${message.rival_id}`),
      flagged ? badge("warn", "flagged") : !outgoing && route && badge("plain", words(route).replace(":", ": ")),
      faint(`turn ${message.turn}`)),
    h("p", {}, foreign(message.text)));
}

byId("only-flagged").addEventListener("change", () => {
  draw();
  loadMessages();
});
