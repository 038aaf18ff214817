// What rivals and the organisers wrote, what we did about it, and a form to answer.

import { byId, h, isChecked, onPick, show } from "../shared/dom.js";
import { clock } from "../shared/format.js";
import { badge, clipped, faint, foreign, toned } from "../shared/parts.js";
import { onSubmit } from "./act.js";
import { post, reason, redraw, Stored } from "./api.js";
import { ask } from "./control.js";
import { absent, button, changed, merge, pager, sentenceList } from "./panel.js";

/** @import { Live, Message, Page } from "./types.js" */

const pageSize = 50;

/** @type {Stored<Page<Message>>} those from before the daemon started, too */
const history = new Stored();
/** @type {Stored<Page<Message>>} */
const announcements = new Stored();
let offset = 0;

const recipient = /** @type {HTMLSelectElement} */ (byId("say-rival"));
const draft = /** @type {HTMLTextAreaElement} */ (byId("say-text"));

/** @type {(message: Message) => string} */
const identity = ({ at, rival_id, outgoing, text }) => `${Date.parse(at)} ${rival_id} ${outgoing} ${text.length}`;

/**
 * @param {Live} live
 * @returns {void}
 */
export function draw({ status, standings = [], messages: recent = [] }) {
  const onlyFlagged = isChecked("only-flagged");
  if (changed("messages' list", status.match, onlyFlagged)) offset = 0;
  history.follow(`/api/messages?limit=${pageSize}&offset=${offset}&flagged=${onlyFlagged}`);
  announcements.follow("/api/announcements?limit=100");
  const rivals = standings.filter(({ id }) => id !== status.team_id).map(({ id, name }) => ({ id, name })).sort((a, b) => a.id - b.id);
  if (!changed("messages", recent, history.version, announcements.version, onlyFlagged, rivals)) return;

  const all = merge(identity, history.value?.items ?? [], offset === 0 ? recent : []);
  const shown = all.filter(({ flagged, route }) => route !== "announcement" && (flagged || !onlyFlagged));
  /** @type {(message: Message) => boolean} */
  const answered = (message) => history.value?.items.some((stored) => stored.answered && identity(stored) === identity(message)) ||
    recent.some(({ route, rival_id, at }) => route === "operator" && rival_id === message.rival_id && Date.parse(at) > Date.parse(message.at));
  show("message-pager", pager(history.value, pageSize));
  show("messages", shown.length ? h("ol", {}, shown.map((message) => bubble(message, answered(message), rivals))) :
    onlyFlagged ? absent(history, "Nothing is flagged", "The PR flags what it cannot judge.") : absent(history, "No messages", "What rivals write, and our replies, appear here."));
  const announced = merge(identity, status.announcements, announcements.value?.items ?? []);
  show("announcements", announced.length ? sentenceList(announced.map(({ turn, text }) => `Turn ${turn}: ${text}`)) : absent(announcements, "", "None so far."));
  show("say-rival", h("option", { value: "" }, "Choose a rival"), rivals.map(({ id, name }) => h("option", { value: id, "data-key": id }, `${id} · ${name.slice(0, 60)}`)));
}

/**
 * @param {Message} message
 * @param {boolean} answered
 * @param {{id: number, name: string}[]} rivals
 * @returns {Element}
 */
function bubble(message, answered, rivals) {
  const { outgoing, flagged, rival_id: id } = message;
  // A sender can sign with any name, so the one that the game lists for its id comes first.
  const listed = rivals.find((rival) => rival.id === id);
  return h("li", { class: `message${outgoing ? " outgoing" : ""}${flagged && !answered ? " flagged" : ""}`, "data-key": identity(message) },
    h("header", {},
      faint(`${outgoing ? "To" : "From"} ${id} ·`),
      clipped(listed?.name || message.rival_name || "unnamed"),
      flagged && (answered ? badge("good", "answered") : badge("warn", "flagged")),
      faint(`turn ${message.turn}, ${clock(message.at)}`)),
    h("p", {}, foreign(message.text)),
    h("footer", {},
      h("p", {}, faint(message.handling ?? ""), message.flag_reason && toned("warn", ` Flagged: ${message.flag_reason}`)),
      !outgoing && listed && button(id, "Answer")));
}

/** @returns {Promise<void>} */
async function say() {
  show("said");
  const message = { rival: Number(recipient.value), text: draft.value };
  try {
    /** @type {{rival: number, rival_name: string, text: string}} */
    const preview = await post("/api/say/preview", message);
    if (!(await ask("Send this message?", [`To restaurant ${preview.rival}, ${preview.rival_name}`, preview.text, "It cannot be taken back."], "Send"))) return;
    await post("/api/say", message);
    draft.value = "";
    show("said", toned("good", "Sent."));
  } catch (error) {
    show("said", toned("bad", reason(error)));
  }
}

onSubmit("say", say);
draft.addEventListener("input", () => show("said"));
byId("only-flagged").addEventListener("change", redraw);
onPick("messages", (id) => {
  recipient.value = id;
  draft.focus();
});
onPick("message-pager", (to) => {
  offset = Number(to);
  redraw();
});
