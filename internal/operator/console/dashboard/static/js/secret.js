// Keeps the secret that a change needs. It arrives in the link that `cucina status`
// prints, after the #, which a browser sends to no server. Unlike a cookie, local
// storage is not shared with the other ports of this machine.

const storedAs = "cucina-token";

/** Moves a secret out of the address, where the history and onlookers would have it. @returns {void} */
function takeFromAddress() {
  const token = /^#token=(.+)$/.exec(location.hash)?.[1];
  if (!token) return;
  localStorage.setItem(storedAs, decodeURIComponent(token));
  history.replaceState(null, "", location.pathname);
}

takeFromAddress();
addEventListener("hashchange", takeFromAddress);

/** @returns {Record<string, string>} */
export function secretHeaders() {
  const token = localStorage.getItem(storedAs);
  return token ? { "Cucina-Token": token } : {};
}
