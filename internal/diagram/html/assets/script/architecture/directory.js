// Finds nodes by their labels and arrows, and by the resources that they stand for.

import { counted, element, wrappable } from "../dom.js";
import { fragmentFor } from "../fragment.js";
import { isMeantBy, scopesOf, spellingsOf } from "./addresses.js";
import { byGravity, changeTag, changeText, resourcesOf } from "./changes.js";
/** @import { Change, Diagram } from "./types.js" */

/**
 * @typedef {object} Listing A node, a root or a module, a resource, or an arrow.
 * @property {string} address What choosing it shows.
 * @property {string} [label] What stands in the list, in place of the address.
 * @property {string} note
 * @property {Change} [change]
 * @property {string[]} words What it is found by.
 */

/** What Terraform calls a change, where that is not the start of our word for it. */
const ACTIONS = new Map([["destroyed", "deleted"], ["forgotten", "forget"]]);

export class Directory {
  #nodes;
  #listings;

  /** @param {Diagram} diagram */
  constructor(diagram) {
    this.#nodes = diagram.nodes;
    const listings = [...nodeListings(diagram), ...scopeListings(diagram), ...resourceListings(diagram), ...arrowListings(diagram)];
    this.#listings = listings.map((listing) => ({ ...listing, lower: listing.words.join(" ").toLowerCase() }));
  }

  /**
   * Returns the node with an id, or else those that hold the resources that an address means.
   * First is the one that has most of them as its own.
   * @param {string} address
   */
  nodesOf(address) {
    const own = this.#nodes.findIndex((n) => n.id === address);
    if (own >= 0) return [own];
    const meant = this.#nodes.map(({ resources }) => resources.filter((r) => isMeantBy(address, r.address)));
    const weights = meant.map((resources) => resources.filter((r) => !r.folded).length);
    return [...meant.keys()].filter((n) => meant[n].length > 0).sort((a, b) => weights[b] - weights[a]);
  }

  /**
   * Returns what holds every word of the query, first an address that it is the end of, then where its words start words.
   * @param {string} query
   */
  find(query) {
    const words = query.toLowerCase().split(/\s+/);
    const found = this.#listings.filter(({ lower }) => words.every((word) => lower.includes(word)));
    const isNamed = (/** @type {Listing} */ { address, label }) => !label && query.includes(".") && spellingsOf(address).some((s) => s.endsWith(query));
    const startsWords = (/** @type {string} */ text) => words.every((word) => spaced(text).includes(spaced(word)));
    const ranks = new Map(found.map((listing) => [listing, 2 * Number(isNamed(listing)) + Number(startsWords(listing.lower))]));
    return { found: found.sort((a, b) => (ranks.get(b) ?? 0) - (ranks.get(a) ?? 0)), exact: true };
  }

  /** @param {Listing} listing */
  describe(listing) {
    const { address, label, note } = listing;
    return { label: element("span", {}, label ?? element("code", {}, wrappable(address)), changeTag(listing)), note, fragment: fragmentFor("show", address) };
  }
}

/**
 * Returns a text with one space before each word, and no signs.
 * @param {string} text
 */
function spaced(text) {
  return ` ${text}`.replace(/[^\p{L}\p{N}]+/gu, " ");
}

/**
 * @param {Diagram} diagram
 * @returns {Listing[]}
 */
function nodeListings({ nodes }) {
  return nodes.map(({ id, label, captions, parent, resources }) => {
    const words = [label, ...captions, ...(resources.some((r) => r.address === id) ? [] : spellingsOf(id))];
    return { address: id, label, note: nodes[parent]?.label ?? "", words };
  });
}

/**
 * @param {Diagram} diagram
 * @returns {Listing[]}
 */
function scopeListings(diagram) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const { resource } of resourcesOf(diagram)) {
    const scopes = scopesOf(resource.address).flatMap((scope) => spellingsOf(scope).toReversed());
    for (const scope of new Set(scopes)) sizes.set(scope, (sizes.get(scope) ?? 0) + 1);
  }
  return [...sizes].map(([address, size]) => ({ address, note: `${address.endsWith(":") ? "root" : "module"}, ${counted(size, "resource")}`, words: [address] }));
}

/**
 * @param {Diagram} diagram
 * @returns {Listing[]}
 */
function resourceListings(diagram) {
  const listings = resourcesOf(diagram).map(({ resource: { address, names, change }, node }) => ({
    address,
    change,
    note: names.join(" · ") || diagram.nodes[node].label,
    words: [...spellingsOf(address), ...names, changeText(change), ACTIONS.get(change?.name ?? "") ?? ""],
  }));
  return listings.sort(byGravity);
}

/**
 * @param {Diagram} diagram
 * @returns {Listing[]}
 */
function arrowListings({ nodes, edges, undrawn }) {
  return [...edges, ...undrawn].filter((arrow) => arrow.label).map(({ from, to, label, meaning }) => (
    { address: nodes[to].id, label: `${nodes[from].label} → ${nodes[to].label}`, note: `${meaning}, ${label}`, words: [label] }
  ));
}
