import { element, wrappable } from "./dom.js";
import { defaultFragment } from "./fragment.js";
import { nounOf } from "./kinds.js";
import { nodeLink, objectLink } from "./links.js";
import { resolveAddress } from "./resolve.js";
/** @import { Model } from "./model.js" */
/** @import { Selection, Target } from "./types.js" */

/** @typedef {Target & { lower: string, cost: number }} Entry A lower cost is listed sooner. */

/** Finds addresses by any parts of them. */
export class Search {
  #model;
  /** @type {Entry[] | undefined} */
  #entries;

  /** @param {Model} model */
  constructor(model) {
    this.#model = model;
  }

  /**
   * Returns what the query means as an address, and those that hold every word
   * of it, best first. Where there is none, it is not `exact`: it returns the
   * narrowest address that contains the query's, then those that hold every step of it.
   * @param {string} query
   * @returns {{ found: Target[], exact: boolean }}
   */
  find(query) {
    const selection = resolveAddress(this.#model, query);
    const meant = selection ? [this.#targetOf(selection)] : [];
    const others = (/** @type {string[]} */ words) => this.#holding(words).filter((entry) => entry.address !== meant[0]?.address);
    const found = others(query.toLowerCase().split(/\s+/));
    if (selection && !selection.isWider) return { found: [...meant, ...found], exact: true };
    if (found.length > 0) return { found, exact: true };
    const nested = this.#inModules(query);
    if (nested.length > 0) return { found: nested, exact: true };
    const steps = query.toLowerCase().split(/[\s.[\]"]+/).filter(Boolean);
    return { found: [...meant, ...(steps.length > 0 ? others(steps) : [])], exact: false };
  }

  /**
   * Returns what the query means inside each module, as an address with a key that the graph lacks does.
   * @param {string} query
   */
  #inModules(query) {
    const { modules, objects } = this.#model;
    const named = objects.filter(({ module, name }) => module !== 0 && query.startsWith(name.split("[")[0]));
    const selections = [...new Set(named.map((o) => o.module))].flatMap((m) => resolveAddress(this.#model, `${modules[m].address}.${query}`) ?? []);
    return selections.filter((s) => !s.isWider).map((s) => this.#targetOf(s));
  }

  /** @param {Target} target */
  describe(target) {
    const { address, object, node } = target;
    const row = this.#model.objects[object];
    const link = node === undefined ? objectLink(this.#model, object) : nodeLink(this.#model, node);
    return {
      label: element("code", {}, ...(link.title === address ? link.childNodes : [wrappable(address)])),
      note: nounOf(row) + (row.instances === 0 ? ", no instance" : ""),
      fragment: defaultFragment(this.#model, target),
    };
  }

  /**
   * Prefers the address that the graph prints, where it has one.
   * @param {Selection} selection
   * @returns {Target}
   */
  #targetOf({ address, object, node, printed }) {
    return { address: printed && this.#model.lookUp(printed) ? printed : address, object, node };
  }

  /** @param {string[]} words */
  #holding(words) {
    this.#entries ??= entriesOf(this.#model);
    const last = words[words.length - 1];
    /** @type {Entry[][]} */
    const [ending, named, others] = [[], [], []];
    for (const entry of this.#entries) {
      if (!words.every((word) => entry.lower.includes(word))) continue;
      const ownStart = this.#model.modules[this.#model.objects[entry.object].module].address.length;
      const isWhole = entry.node === undefined;
      (isWhole && entry.lower.endsWith(`.${last}`) ? ending : entry.lower.includes(last, ownStart) ? named : others).push(entry);
    }
    return ending.concat(named, others);
  }
}

/**
 * Lists every object and path: what exists before what has no instance, then
 * objects before paths, then short addresses before long ones.
 * @param {Model} model
 */
function entriesOf(model) {
  /** @type {Entry[]} */
  const entries = [];
  /** @type {(address: string, object: number, node?: number) => void} */
  const add = (address, object, node) => {
    const cost = (model.objects[object].instances === 0 ? 2e6 : 0) + (node === undefined ? 0 : 1e6) + address.length;
    entries.push({ address, object, node, lower: address.toLowerCase(), cost });
  };
  model.addresses.forEach((address, object) => add(address, object));
  model.objectOf.forEach((object, node) => model.pathOf(node) && add(model.addressOf(node), object, node));
  return entries.sort((a, b) => a.cost - b.cost);
}
