// Asks for the first page's data while the other scripts are still loading. It imports
// nothing, and the page names it first, so that it runs before they have all arrived.

const patienceMs = 4000;

/**
 * Its location.origin leaves out a token typed into the address, which fetch would refuse.
 * @type {(path: string, options: RequestInit) => Promise<Response>}
 */
export const send = (path, options) => fetch(new URL(path, location.origin), options);

/** @type {Map<string, Promise<Response | undefined>>} each answer is taken once */
export const early = new Map((/^#\/(?!now)/.test(location.hash) ? ["/api/live"] : ["/api/live", "/api/balances"])
  .map((path) => [path, send(path, { signal: AbortSignal.timeout(patienceMs) }).catch(() => undefined)]));
