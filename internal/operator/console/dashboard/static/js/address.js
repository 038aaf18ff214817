// The page's address, as in #/turns/12/3?match=ID. A turn's or a rival's number
// means nothing without its match, so every address that has one names the match too.

/** @typedef {{view: string, subject: string, part: string, match: string}} Address */

/** The views that show what is stored, and so can show any match. */
export const storedViews = ["turns", "rivals", "messages"];

/** The match in play, and how far it has come. A change of either makes every stored answer old. */
export const epoch = { match: "", stage: "" };

/** @returns {Address} */
export function address() {
  const [path, query] = location.hash.split("?");
  const [, view = "", subject = "", part = ""] = path.split("/");
  return { view, subject, part, match: (storedViews.includes(view) && new URLSearchParams(query).get("match")) || "" };
}

/** @type {() => string} */
export const shownMatch = () => address().match || epoch.match;

/** @type {(match: string, ...path: (string | number)[]) => string} */
export const hrefIn = (match, ...path) => `#/${path.filter((step) => step !== "").join("/")}${match && `?match=${encodeURIComponent(match)}`}`;

/** An address within the match that is shown. @type {(...path: (string | number)[]) => string} */
export const href = (...path) => hrefIn(shownMatch(), ...path);

/**
 * Rewrites the address to name what is shown, so that it stays as play goes on.
 * @param {...(string | number)} path
 * @returns {void}
 */
export function pin(...path) {
  if (location.hash !== href(...path)) history.replaceState(null, "", href(...path));
}
