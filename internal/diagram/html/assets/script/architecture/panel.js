// The panel's views of a diagram, of one of its nodes, and of an address that several hold.

import { diagnosticsCaveat, diagnosticsSection } from "../diagnostics.js";
import { closeLink, counted, element, located, prose, wrappable } from "../dom.js";
import { fragmentFor } from "../fragment.js";
import { section } from "../lists.js";
import { isMeantBy } from "./addresses.js";
import { byGravity, byImportance, changeTag, changedResources, resourcesOf } from "./changes.js";
/** @import { Held } from "./changes.js" */
/** @import { Arrow, Diagram, DiagramNode, Resource } from "./types.js" */

const INCOMPLETE = "The picture is incomplete.";
/** The changes that lose something, of which none is left behind "more". */
const LOSSES = ["destroyed", "replaced"];

/**
 * @param {Diagram} diagram
 * @param {string} [unknown] an address that was asked for and is not there
 */
export function diagramView(diagram, unknown) {
  const { nodes, notes, diagnostics } = diagram;
  return [
    unknown && element("p", { class: "caveat", role: "alert" }, element("code", {}, unknown), " is not in this picture."),
    diagnosticsCaveat(diagnostics, INCOMPLETE),
    changesView(diagram),
    element("h2", { class: "plain" }, "Start anywhere"),
    element("p", { class: "quiet" }, "Pick a card or a box to see the resources that it stands for, and its arrows."),
    section("notes", notes, (note) => element("li", { class: "diagnostic" }, prose(note)), true),
    diagnosticsSection(diagnostics),
    section("in the picture", nodes.filter((node) => node.parent < 0), nodeRow, true),
  ];
}

/** @param {Diagram} diagram */
function changesView(diagram) {
  const lists = [...changedResources(diagram)];
  if (!diagram.base && lists.length === 0) return undefined;
  const listing = (/** @type {[string, Held[]]} */ [text, list]) => {
    const { name, colour } = list[0].resource.change ?? { name: "", colour: "" };
    const details = section(text, list, (held) => heldRow(diagram, held), true, LOSSES.includes(name) ? list.length : undefined);
    details?.querySelector("summary")?.style.setProperty("color", colour);
    return details;
  };
  return element(
    "section",
    { id: "changed" },
    element("h2", { class: "plain" }, lists.length > 0 ? "Changed" : "No resource changed", diagram.base && " since ", diagram.base && element("code", {}, diagram.base)),
    ...lists.map(listing),
  );
}

/**
 * @param {Diagram} diagram
 * @param {string} address a root, a module or a resource, of which no one node holds all
 * @param {number[]} found the nodes that hold any of it
 */
export function addressView(diagram, address, found) {
  const meant = resourcesOf(diagram).filter((held) => isMeantBy(address, held.resource.address)).sort(byImportance);
  return [
    element("header", {}, closeLink(), element("h2", {}, wrappable(address)), element("p", { class: "quiet" }, counted(meant.length, "resource instance"))),
    errorsCaveat(diagram),
    section("drawn in", found.map((n) => diagram.nodes[n]), nodeRow, true),
    section("resources", meant, (held) => heldRow(diagram, held, changeTag(held.resource)), true),
  ];
}

/**
 * @param {Diagram} diagram
 * @param {number} at the node to show
 * @param {string} address what was asked for
 */
export function nodeView(diagram, at, address) {
  const { nodes, edges, undrawn } = diagram;
  const node = nodes[at];
  const isAsked = (/** @type {Resource} */ r) => address !== node.id && isMeantBy(address, r.address);
  const resourceRow = (/** @type {Resource} */ r) =>
    element("li", {}, element(isAsked(r) ? "mark" : "span", {}, element("code", {}, wrappable(r.address))), changeTag(r), smallPrint(r.names.join(" · "), r.place));
  const arrowRow = (/** @type {Arrow} */ arrow) => {
    const [direction, other] = arrow.from === at ? ["to", arrow.to] : ["from", arrow.from];
    const words = [arrow.meaning, arrow.label, arrow.possible && "possible"].filter(Boolean).join(", ");
    return element("li", {}, located(words, arrow.both ? "with " : `${direction} `, labelLink(nodes[other]), changeTag(arrow)));
  };
  return [
    element(
      "header",
      {},
      closeLink(),
      element("h2", { class: "plain" }, node.label, changeTag(node)),
      ...node.captions.map((caption) => element("p", { class: "quiet" }, caption)),
      node.parent >= 0 && element("p", { class: "quiet" }, "In ", labelLink(nodes[node.parent])),
    ),
    errorsCaveat(diagram),
    section("resources", node.resources.toSorted((a, b) => Number(isAsked(b)) - Number(isAsked(a)) || byGravity(a, b)), resourceRow, true),
    section("arrows", [...edges, ...undrawn].filter(({ from, to }) => from === at || to === at), arrowRow, true),
    section("holds", nodes.filter(({ parent }) => parent === at), nodeRow, true),
  ];
}

/**
 * An error can hide anything, so it goes with every view. A missing module has a card of its own.
 * @param {Diagram} diagram
 */
function errorsCaveat({ diagnostics }) {
  return diagnosticsCaveat(diagnostics.filter((d) => d.severity === "error"), INCOMPLETE);
}

/**
 * @param {Diagram} diagram
 * @param {Held} held
 * @param {HTMLElement} [tag]
 */
function heldRow({ nodes }, { resource: { address, place }, node }, tag) {
  const link = element("a", { href: fragmentFor("show", address), title: address }, wrappable(address));
  return element("li", {}, link, tag, smallPrint(nodes[node].label, place));
}

/**
 * @param {string} text
 * @param {string} place
 */
function smallPrint(text, place) {
  return located(place, element("span", { class: "quiet" }, text));
}

/** @param {DiagramNode} node */
function nodeRow(node) {
  return element("li", {}, labelLink(node), changeTag(node));
}

/** @param {DiagramNode} node */
function labelLink({ id, label }) {
  return element("a", { class: "label", href: fragmentFor("show", id), title: id }, label);
}
