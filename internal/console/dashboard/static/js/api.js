// Talks to the daemon that served the page.

const patienceMs = 8000;

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
async function request(path, options) {
  // location.origin leaves out a token typed into the address, which fetch would refuse.
  const response = await fetch(new URL(path, location.origin), { ...options, signal: AbortSignal.timeout(patienceMs) });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * @template T
 * @param {string} path
 * @returns {Promise<T>}
 */
export async function get(path) {
  return (await request(path)).json();
}

/**
 * @param {string} path
 * @returns {Promise<void>}
 */
export async function post(path) {
  await request(path, { method: "POST" });
}

/**
 * One answer from the database. It keeps its last value while a new one is on
 * its way or fails to come, and ignores an answer that a later request overtook.
 * @template T
 */
export class Stored {
  /** @type {T | undefined} */
  value;
  failed = false;
  #requests = 0;

  /**
   * @param {string} path
   * @returns {Promise<void>}
   */
  async load(path) {
    const request = ++this.#requests;
    /** @type {T | undefined} */
    const value = await get(path).catch(() => undefined);
    if (request !== this.#requests) return;
    this.failed = value === undefined;
    this.value = value ?? this.value;
  }

  /** @returns {void} */
  forget() {
    this.#requests++;
    this.value = undefined;
  }
}
