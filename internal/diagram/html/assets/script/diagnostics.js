// What is wrong with the configuration, and what could not be read.

import { element, prose } from "./dom.js";
import { pagedList, section } from "./lists.js";
/** @import { Diagnostic } from "./types.js" */

const FIRST_CAUSES = 2;

/** @param {Diagnostic} diagnostic */
function isError({ severity }) {
  return severity === "error";
}

/**
 * Returns the errors, and then what else could not be read.
 * @param {Diagnostic[]} diagnostics
 */
function urgent(diagnostics) {
  return [...diagnostics.filter(isError), ...diagnostics.filter((d) => d.incomplete && !isError(d))];
}

/**
 * Returns the warning that goes with every view of the panel, or undefined where none is due.
 * It names the errors and what could not be read, and says what to do about them.
 * @param {Diagnostic[]} diagnostics
 * @param {string} incomplete the sentence for something that could not be read
 * @param {Diagnostic[]} [met] those that an answer meets, which lead. Where it meets none, and there is no error, the list starts closed.
 */
export function diagnosticsCaveat(diagnostics, incomplete, met) {
  const causes = [...new Set([...(met ?? []), ...urgent(diagnostics)])];
  if (causes.length === 0) return undefined;
  const verdicts = [causes.some(isError) && "The configuration has errors.", causes.some((d) => d.incomplete) && incomplete];
  const causeRow = (/** @type {Diagnostic} */ d) =>
    element("li", {}, d.summary, d.range && ` (${d.range.file}:${d.range.line})`, met?.includes(d) ? ", and this answer meets it." : ".");
  const remedyRow = (/** @type {string} */ remedy) =>
    element("li", {}, pagedList(causes.filter((d) => d.detail === remedy), causeRow, FIRST_CAUSES), prose(remedy));
  const isClosed = met?.length === 0 && !causes.some(isError);
  return element(
    isClosed ? "details" : "div",
    { class: "caveat", role: "note" },
    element(isClosed ? "summary" : "strong", {}, verdicts.filter(Boolean).join(" ")),
    pagedList([...new Set(causes.map((d) => d.detail))], remedyRow, FIRST_CAUSES),
  );
}

/**
 * Lists every diagnostic, the worst first.
 * @param {Diagnostic[]} diagnostics
 */
export function diagnosticsSection(diagnostics) {
  return section("diagnostics", [...new Set([...urgent(diagnostics), ...diagnostics])], diagnosticRow, false);
}

/** @param {Diagnostic} diagnostic */
function diagnosticRow({ severity, summary, detail, range }) {
  return element(
    "li",
    { class: "diagnostic" },
    element("strong", {}, summary),
    element("span", { class: "tag" }, severity),
    element("div", {}, prose(detail)),
    range && element("div", { class: "quiet" }, `${range.file}:${range.line}`),
  );
}
