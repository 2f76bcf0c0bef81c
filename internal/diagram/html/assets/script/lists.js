// Lists that build their rows on demand, so that an answer of any size shows at once.

import { element } from "./dom.js";

const FIRST_ROWS = 40;
const FURTHER_ROWS = 400;

/**
 * Returns a list of the first items, with a button for more.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} row
 * @param {number} [first] how many to show at first
 */
export function pagedList(items, row, first = FIRST_ROWS) {
  const list = element("ul", {});
  const button = element("button", { type: "button", class: "more" });
  const lastRow = element("li", {}, button);
  let shown = 0;
  const extend = (/** @type {number} */ count) => {
    const rows = items.slice(shown, shown + count).map(row);
    shown += rows.length;
    lastRow.remove();
    list.append(...rows);
    if (shown < items.length) {
      button.textContent = `${(items.length - shown).toLocaleString("en")} more`;
      list.append(lastRow);
    }
    return rows;
  };
  button.addEventListener("click", () => focusRow(extend(FURTHER_ROWS)[0]));
  extend(items.length === first + 1 ? items.length : first);
  return list;
}

/**
 * Gives the focus to a row's first link, or to the row where it has none.
 * @param {HTMLElement} row
 */
function focusRow(row) {
  const link = row.querySelector("a");
  if (!link) row.tabIndex = -1;
  (link ?? row).focus();
}

/**
 * Returns a heading that opens on a list, or undefined where there are no items.
 * @template Item
 * @param {string} heading
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} row
 * @param {boolean} open
 * @param {number} [first] how many to show at first
 */
export function section(heading, items, row, open, first) {
  if (items.length === 0) return undefined;
  const summary = element("summary", {}, heading[0].toUpperCase() + heading.slice(1), element("span", { class: "count" }, items.length.toLocaleString("en")));
  const details = element("details", {}, summary);
  const fill = () => details.childElementCount === 1 && details.append(pagedList(items, row, first));
  summary.addEventListener("click", fill);
  details.open = open;
  if (open) fill();
  return details;
}
