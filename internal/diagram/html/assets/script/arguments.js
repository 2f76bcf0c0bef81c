// The panel's view of one object: what it sets, and what each of those reads in one hop.

import { pathsOverlap } from "./address.js";
import { element } from "./dom.js";
import { fragmentFor } from "./fragment.js";
import { nodeLink, objectLink, pathLink } from "./links.js";
import { pagedList, section } from "./lists.js";
import { CERTAINTIES } from "./reach.js";
/** @import { Model } from "./model.js" */
/** @import { Selection } from "./types.js" */

const FIRST_READS = 6;

/**
 * @param {Model} model
 * @param {Selection} selection
 */
export function argumentsView(model, { object, node, steps, meant }) {
  const { module, inside, kind } = model.objects[object];
  const isValue = ["variable", "local", "output"].includes(kind);
  const row = (/** @type {number} */ n) => argumentRow(model, n, model.pathOf(n) && !isValue ? pathLink(model, n) : nodeLink(model, n, module), module);
  if (meant.length > 1) return [section("instances", meant, (o) => element("li", {}, objectLink(model, o)), true)];
  if (node !== undefined) return [section("reads in one hop", [node], row, true)];
  const nodes = model.nodesOf(object).filter((n) => pathsOverlap(model.stepsOf(n), steps));
  const views = [
    section(isValue ? "value" : "arguments", nodes.filter((n) => model.nodes.declared[n]), row, true),
    ...(inside ? interfaceView(model, inside) : []),
    section("paths that are read", nodes.filter((n) => !model.nodes.declared[n] && model.pathOf(n)), (n) => element("li", {}, pathLink(model, n)), true),
  ];
  return views.some(Boolean) ? views : [element("p", { class: "quiet" }, "This has no arguments.")];
}

/**
 * Lists the inputs and outputs of a module.
 * @param {Model} model
 * @param {number} module
 */
function interfaceView(model, module) {
  const { parent } = model.modules[module];
  const ofKind = (/** @type {string} */ kind) => model.objectsIn[module].filter((o) => model.objects[o].kind === kind);
  const readsCaller = (/** @type {number} */ o) => model.namedReadsOf(model.firstNode[o]).length > 0;
  const plainRow = (/** @type {number} */ o) => element("li", {}, objectLink(model, o, module));
  const inputs = ofKind("variable");
  return [
    section("inputs with references", inputs.filter(readsCaller), (o) => argumentRow(model, model.firstNode[o], objectLink(model, o, module), parent), true),
    section("other inputs", inputs.filter((o) => !readsCaller(o)), plainRow, false),
    section("outputs", ofKind("output"), plainRow, false),
  ];
}

/**
 * @param {Model} model
 * @param {number} node
 * @param {HTMLAnchorElement} link
 * @param {number} from the module whose address goes without saying
 */
function argumentRow(model, node, link, from) {
  const reads = model.namedReadsOf(node);
  const readRow = (/** @type {number} */ edge) => {
    const { name, certainty } = model.kinds[model.edges.kind[edge]];
    const tag = name !== "value" && element("span", { class: `tag ${CERTAINTIES[certainty]}` }, name);
    return element("li", {}, onToReads(model, model.read[edge], nodeLink(model, model.read[edge], from)), tag);
  };
  return element(
    "li",
    { class: "argument" },
    onToReads(model, node, link),
    reads.length > 0 ? element("div", { class: "reads" }, pagedList(reads, readRow, FIRST_READS)) : element("span", { class: "aside" }, "reads nothing"),
  );
}

/**
 * Makes the link to a node go on to what that reads. Where a value starts, as in a root's variable, it is left alone.
 * @param {Model} model
 * @param {number} node
 * @param {HTMLAnchorElement} link
 */
function onToReads(model, node, link) {
  const { kind, module } = model.objects[model.objectOf[node]];
  const isSource = kind === "file" || (kind === "variable" && module === 0);
  if (!isSource) link.href = fragmentFor("deps", link.title);
  return link;
}
