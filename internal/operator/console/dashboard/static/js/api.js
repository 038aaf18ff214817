// Talks to the daemon that served the page.

import { epoch, shownMatch } from "./address.js";
import { early, send } from "./early.js";
import { secretHeaders } from "./secret.js";

const patienceMs = 15000;
// The database is written behind play, so it is read again now and then.
const storedEveryMs = 5000;

/** The daemon's answer to a request that it did not carry out. */
export class Refusal extends Error {
  status = 0;
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<string>}
 */
async function request(path, options) {
  const key = path.replace(`?match=${encodeURIComponent(epoch.match)}`, "");
  const ahead = early.get(key);
  early.delete(key);
  const response = (await ahead) ?? await send(path, { signal: AbortSignal.timeout(patienceMs), ...options });
  if (!response.ok) throw Object.assign(new Refusal((await response.json()).error), { status: response.status });
  return response.text();
}

/**
 * @template T
 * @param {string} path
 * @param {number} withinMs
 * @returns {Promise<T>}
 */
export async function get(path, withinMs) {
  return JSON.parse(await request(path, { signal: AbortSignal.timeout(withinMs) }));
}

/**
 * @template T
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<T>}
 */
export async function post(path, body) {
  return JSON.parse((await request(path, { method: "POST", headers: secretHeaders(), body: JSON.stringify(body) })) || "null");
}

/** @type {(error: unknown) => string} */
export const reason = (error) => (error instanceof Refusal ? error.message : "The daemon did not answer. Check whether it was done before you try again.");

/** Asks for the page to be drawn again. @type {() => void} */
export const redraw = () => void dispatchEvent(new Event("redraw"));

/** Whether a stored answer that the page shows has failed to come. Each drawing of the page resets it. */
export const records = { failing: false };

/**
 * One answer from the database. It keeps its value while a newer one is on its
 * way or fails to come, and ignores an answer that a later request overtook.
 * @template T
 */
export class Stored {
  /** @type {T | undefined} */
  value;
  /** @type {"" | "missing" | "failed"} how the latest request went wrong */
  fault = "";
  /** It grows whenever the value or the fault changes. */
  version = 0;
  #question = "";
  #stage = "";
  #text = "";
  #askedAt = 0;
  #requests = 0;

  /**
   * Returns the value in hand, and asks for a new one if that is old.
   * @param {string} path
   * @param {{everyMs?: number, match?: string}} [options] the match is the one shown, unless it is given
   * @returns {T | undefined}
   */
  follow(path, { everyMs = storedEveryMs, match = shownMatch() } = {}) {
    const question = match ? `${path}${path.includes("?") ? "&" : "?"}match=${encodeURIComponent(match)}` : path;
    if (this.#question !== question) {
      this.#question = question;
      this.#keep("", "");
      this.expire();
    }
    if (this.#stage !== epoch.stage || Date.now() - this.#askedAt > everyMs) this.#load(question);
    records.failing ||= this.fault === "failed";
    return this.value;
  }

  /** Makes the next call of follow ask again. @returns {void} */
  expire() {
    this.#stage = "expired";
  }

  /**
   * @param {string} path
   * @returns {Promise<void>}
   */
  async #load(path) {
    const number = ++this.#requests;
    [this.#stage, this.#askedAt] = [epoch.stage, Infinity];
    const answer = await request(path).catch((/** @type {unknown} */ error) => (error instanceof Refusal ? error.status : 0));
    if (number !== this.#requests) return;
    this.#askedAt = Date.now();
    if (typeof answer === "string") this.#keep(answer, "");
    else this.#keep(this.#text, answer === 400 || answer === 404 ? "missing" : "failed");
    redraw();
  }

  /**
   * @param {string} text
   * @param {Stored<T>["fault"]} fault
   * @returns {void}
   */
  #keep(text, fault) {
    if (text === this.#text && fault === this.fault) return;
    [this.#text, this.value, this.fault] = [text, text ? JSON.parse(text) : undefined, fault];
    this.version++;
  }
}
