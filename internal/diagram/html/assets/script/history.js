// The URL's fragment is the page's state, and the panel belongs to an entry of the browser's history.

import { byId, element } from "./dom.js";
/** @import { Child } from "./dom.js" */

/** @typedef {{ content: HTMLElement, scroll: number, focused?: HTMLElement }} Visit The panel as the reader left it. */

const VISITS_KEPT = 50;
const PAGE_TITLE = document.title;

/** @type {Map<unknown, Visit>} */
const visits = new Map();
/** @type {Visit | undefined} */
let currentVisit;
let visitCount = 0;

/**
 * Calls show now, and whenever a fragment is chosen.
 * @param {() => void} show
 */
export function followFragments(show) {
  addEventListener("hashchange", show);
  byId("panel").addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link || link.hash !== location.hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(link.hash);
  });
  show();
}

/**
 * Shows a fragment afresh, even the one that the URL has already.
 * @param {string} fragment
 */
export function goTo(fragment) {
  const before = location.hash;
  if (fragment || before) location.hash = fragment;
  if (location.hash !== before) return;
  history.replaceState(null, "");
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * Fills the panel and names the page. Going back or forward finds the panel as it was left.
 * @param {string | undefined} subject what is selected
 * @param {() => Child[]} build
 */
export function showInPanel(subject, build) {
  const panel = byId("panel");
  const focused = document.activeElement instanceof HTMLElement && panel.contains(document.activeElement) ? document.activeElement : undefined;
  if (currentVisit) Object.assign(currentVisit, { scroll: panel.scrollTop, focused });
  currentVisit = visits.get(history.state) ?? newVisit(build());
  document.title = subject ? `${subject} · ${PAGE_TITLE}` : PAGE_TITLE;
  panel.replaceChildren(currentVisit.content);
  panel.scrollTop = currentVisit.scroll;
  if (focused) (currentVisit.focused ?? document.getElementById(focused.id) ?? panel).focus();
}

/** @param {Child[]} children */
function newVisit(children) {
  const visit = { content: element("div", {}, ...children), scroll: 0 };
  // Entries outlive a reload, so a name must not be used again after one.
  history.replaceState(`${performance.timeOrigin} ${visitCount++}`, "");
  visits.set(history.state, visit);
  if (visits.size > VISITS_KEPT) visits.delete(visits.keys().next().value);
  return visit;
}
