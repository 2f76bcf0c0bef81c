// What a change does to the resources.

import { element } from "../dom.js";
/** @import { Change, Diagram, Resource } from "./types.js" */

/** @typedef {{ resource: Resource, node: number }} Held A resource, and the first node that holds it. */

/**
 * Returns "replaced", "may be replaced" and the like, or "".
 * @param {Change} [change]
 */
export function changeText(change) {
  return change ? (change.possible ? "may be " : "") + change.name : "";
}

/** @param {{ change?: Change }} changed */
export function changeTag({ change }) {
  if (!change) return undefined;
  const tag = element("span", { class: change.possible ? "tag change maybe" : "tag change" }, changeText(change));
  tag.style.color = change.colour;
  return tag;
}

/**
 * Orders the graver first, and of two alike the certain one.
 * @param {{ change?: Change }} a
 * @param {{ change?: Change }} b
 */
export function byGravity(a, b) {
  const rank = (/** @type {Change | undefined} */ change) => (change ? 2 * change.gravity - Number(change.possible) : 0);
  return rank(b.change) - rank(a.change);
}

/**
 * Orders as byGravity, and then puts glue last.
 * @param {Held} a
 * @param {Held} b
 */
export function byImportance({ resource: a }, { resource: b }) {
  return byGravity(a, b) || Number(a.folded) - Number(b.folded);
}

/**
 * Returns each resource once, although several nodes may hold it.
 * @param {Diagram} diagram
 */
export function resourcesOf({ nodes }) {
  /** @type {Map<string, Held>} */
  const distinct = new Map();
  nodes.forEach(({ resources }, node) => {
    for (const resource of resources) if (!distinct.has(resource.address)) distinct.set(resource.address, { resource, node });
  });
  return [...distinct.values()];
}

/**
 * Returns the resources that change, in a list for each sort of change, the gravest first.
 * @param {Diagram} diagram
 */
export function changedResources(diagram) {
  /** @type {Map<string, Held[]>} */
  const lists = new Map();
  const changed = resourcesOf(diagram).filter((h) => h.resource.change);
  for (const held of changed.sort(byImportance)) {
    const text = changeText(held.resource.change);
    if (!lists.has(text)) lists.set(text, []);
    lists.get(text)?.push(held);
  }
  return lists;
}
