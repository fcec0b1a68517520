// The address bar, which names the table that you are at, so that a reload comes back to it.

import { all } from "./dom.js";

export const ROOT = new URL("../../../", import.meta.url);
/** The name of the folder that this script came from, which changes at each upgrade. */
export const BUILD = import.meta.url.split("/").at(-3);

/** The table that the address names. */
export function tableInAddress() {
  const code = location.pathname.slice(ROOT.pathname.length).match(/^t\/([^/]+)/)?.[1];
  try {
    return code ? decodeURIComponent(code) : null;
  } catch {
    return code ?? null;
  }
}

/** The code after the "#". It stays there until it has been used, so that it can be bookmarked. */
export function codeInAddress() {
  return location.hash.slice(1) || null;
}

/** @param {string | null} table */
export function showInAddress(table) {
  const { href } = new URL(table ? `t/${table}` : "", ROOT);
  if (href === location.href) return;
  // A browser looks icons up again when the address changes, so their links must not be relative.
  for (const link of all("link:not([rel=stylesheet], [rel=modulepreload])")) {
    link.setAttribute("href", /** @type {HTMLLinkElement} */ (link).href);
  }
  history.replaceState(history.state, "", href);
}

/**
 * Catch one press of Back, which on a phone is easily a slip. A second in a row leaves the page.
 * @param {() => boolean} isWanted
 * @param {() => void} caught
 */
export function catchBack(isWanted, caught) {
  addEventListener("click", () => {
    if (isWanted() && !history.state?.catches) history.pushState({ catches: true }, "");
  });
  addEventListener("popstate", () => {
    // A link to this same page, with a new code.
    if (location.hash) location.reload();
    else if (!history.state?.catches) caught();
  });
}
