// The search field and its list of matches.

import { byId, counted, element } from "./dom.js";
import { goTo } from "./history.js";

/**
 * @template Match
 * @typedef {object} Index What a page searches.
 * @property {(query: string) => { found: Match[], exact: boolean }} find Best first; not `exact` where these are only the nearest.
 * @property {(match: Match) => Option} describe
 */

/** @typedef {{ label: Node, note: string, fragment: string }} Option */

const MATCHES_SHOWN = 50;

/** @template Match */
export class SearchBox {
  #input = /** @type {HTMLInputElement} */ (byId("search"));
  #popup = byId("popup");
  #list = byId("matches");
  #search;
  /** @type {Option[]} */
  #matches = [];
  #active = 0;

  /** @param {Index<Match>} search */
  constructor(search) {
    this.#search = search;
    this.#input.addEventListener("input", () => this.#update());
    this.#input.addEventListener("focus", () => this.#update());
    this.#input.addEventListener("blur", () => this.#setOpen(false));
    this.#input.addEventListener("keydown", (event) => this.#press(event));
    // A press on the list must not close it by taking the focus.
    this.#popup.addEventListener("mousedown", (event) => event.preventDefault());
  }

  focus() {
    this.#input.focus();
    this.#input.select();
  }

  #update() {
    const query = this.#input.value.trim();
    this.#setOpen(query !== "");
    const { found, exact } = query ? this.#search.find(query) : { found: [], exact: true };
    this.#matches = found.slice(0, MATCHES_SHOWN).map((match) => this.#search.describe(match));
    this.#list.replaceChildren(...this.#matches.map((match, i) => this.#option(match, i)));
    byId("tally").textContent = tallyText(found.length, exact);
    this.#activate(0);
  }

  /**
   * @param {Option} match
   * @param {number} i
   */
  #option({ label, note }, i) {
    const option = element("li", { id: `match-${i}`, role: "option" }, label, element("span", { class: "aside" }, note));
    option.addEventListener("click", () => this.#choose(i));
    return option;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const count = this.#matches.length;
    if (event.isComposing) return;
    if (event.key === "ArrowDown" && count) this.#activate((this.#active + 1) % count);
    else if (event.key === "ArrowUp" && count) this.#activate((this.#active + count - 1) % count);
    else if (event.key === "Enter" && count) this.#choose(this.#active);
    else if (event.key === "Escape") this.#input.blur();
    else return;
    event.preventDefault();
  }

  /** @param {number} active */
  #activate(active) {
    this.#active = active;
    [...this.#list.children].forEach((option, i) => option.setAttribute("aria-selected", String(i === active)));
    this.#list.children[active]?.scrollIntoView({ block: "nearest" });
    this.#input.setAttribute("aria-activedescendant", this.#list.children[active]?.id ?? "");
  }

  /** @param {number} i */
  #choose(i) {
    byId("panel").focus();
    goTo(this.#matches[i].fragment);
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#popup.hidden = !open;
    this.#input.setAttribute("aria-expanded", String(open));
  }
}

/**
 * @param {number} found
 * @param {boolean} exact
 */
function tallyText(found, exact) {
  if (found === 0) return "Nothing matches.";
  if (!exact) return "No address is spelt like that. These are the nearest.";
  return counted(found, "result") + (found > MATCHES_SHOWN ? `; the first ${MATCHES_SHOWN} are shown. Add a word to narrow them.` : "");
}
