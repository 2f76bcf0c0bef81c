// What the reader of an answer must know before trusting it.

import { element, prose } from "./dom.js";
/** @import { Model } from "./model.js" */
/** @import { Answer, Diagnostic, Question, Selection } from "./types.js" */

/**
 * Returns the diagnostics of the unresolved modules that a selection and its answer meet, the nearest first.
 * @param {Model} model
 * @param {Diagnostic[]} diagnostics
 * @param {Selection} selection
 * @param {Answer} [answer] without one, what the selection reads in one hop counts
 */
export function causesMet(model, diagnostics, { meant }, answer) {
  const nodes = answer?.flat() ?? meant.flatMap((o) => model.nodesOf(o)).flatMap((n) => model.namedReadsOf(n)).map((edge) => model.read[edge]);
  const objects = new Set([...meant, ...nodes.map((n) => model.objectOf[n])]);
  const modules = new Set([...objects].map((o) => model.objects[o]).map((row) => (row.opaque ? (row.inside ?? row.module) : -1)));
  const calls = new Map(model.objects.filter((row) => row.opaque && row.inside).map((row) => [row.inside, row]));
  const causes = [...modules].flatMap((module) => {
    const call = calls.get(module);
    // The cause is reported at the call's source, so it is the first from the call's line on.
    const later = diagnostics.filter(({ incomplete, range }) => incomplete && call && range?.file === model.files[call.file] && range.line >= call.line);
    return later.toSorted((a, b) => (a.range?.line ?? 0) - (b.range?.line ?? 0)).slice(0, 1);
  });
  return [...new Set(causes)];
}

/**
 * Returns a note for each way in which the answer may differ from what was asked.
 * @param {Model} model
 * @param {Selection} selection
 * @param {Question} question
 */
export function scopeNotes(model, { address, node, steps, isWider, isAnyInstance }, question) {
  const isUntraced = isWider || (question === "deps" && node === undefined && steps.length > 0);
  const command = `refgraph ${question === "deps" ? "deps" : "impact"}`;
  return [
    isUntraced && [element("code", {}, address), prose(` is not named in the configuration, so this covers what contains it. \`${command}\` may be narrower.`)],
    isAnyInstance && [model.isExpanded ? "These variables make no such instance, so this covers all." : "This covers every instance. Write the page with --expand to tell them apart."],
    question === "impact" && model.isExpanded && ["Written with --expand: other values of the variables may reach more."],
  ].map((note) => note && element("p", { class: "quiet", role: "note" }, ...note));
}
