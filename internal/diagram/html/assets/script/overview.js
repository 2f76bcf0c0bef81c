// The panel's view when nothing is selected: places to start from, and the diagnostics.

import { diagnosticsSection } from "./diagnostics.js";
import { element } from "./dom.js";
import { objectLink } from "./links.js";
import { section } from "./lists.js";
/** @import { Model } from "./model.js" */
/** @import { Diagnostic } from "./types.js" */

/**
 * @param {Model} model
 * @param {Diagnostic[]} diagnostics
 */
export function overview(model, diagnostics) {
  const inRoot = model.objectsIn[0];
  /** @type {(heading: string, kind: string, open: boolean) => HTMLElement | undefined} */
  const listing = (heading, kind, open) =>
    section(heading, inRoot.filter((o) => model.objects[o].kind === kind), (o) => element("li", {}, objectLink(model, o)), open);
  return [
    element("h2", { class: "plain" }, "Start anywhere"),
    element("p", { class: "quiet" }, "Pick a resource to see its arguments and what each reads. Pick a variable or an attribute to light up what it reaches."),
    diagnosticsSection(diagnostics),
    listing("variables", "variable", true),
    listing("module calls", "module", true),
    listing("locals", "local", true),
    listing("data sources", "data", false),
    listing("outputs", "output", false),
    listing("files", "file", false),
  ];
}
