import { scan } from "./address.js";
import { hasInstances } from "./kinds.js";
/** @import { Step } from "./address.js" */
/** @import { GraphData, Target } from "./types.js" */

/** The graph of attribute paths, indexed for lookup and for walking both ways. */
export class Model {
  /** @type {Map<string, Step[]>} */
  #scanned = new Map();

  /** @param {GraphData} data */
  constructor(data) {
    this.files = data.files;
    this.modules = data.modules;
    this.objects = data.objects;
    this.paths = data.paths;
    this.kinds = data.kinds;
    this.nodes = data.nodes;
    this.edges = data.edges;
    this.size = data.nodes.path.length;

    /** Object o has the nodes from firstNode[o] up to firstNode[o + 1]. */
    this.firstNode = runningTotals(data.objects.map((o) => o.nodes));
    this.objectOf = owners(this.firstNode);
    /** Node n reads through the edges from firstRead[n] up to firstRead[n + 1]. */
    this.firstRead = runningTotals(data.nodes.reads);
    this.reader = owners(this.firstRead);
    this.read = new Int32Array(this.reader.length);
    const readerCounts = new Int32Array(this.size);
    this.reader.forEach((reader, e) => {
      this.read[e] = data.edges.offset[e] + (e === this.firstRead[reader] ? reader : this.read[e - 1]);
      readerCounts[this.read[e]]++;
    });
    /** Node n is read through the edges listed in byRead from firstReader[n] up to firstReader[n + 1]. */
    this.firstReader = runningTotals(readerCounts);
    this.byRead = new Int32Array(this.read.length);
    const next = this.firstReader.slice();
    this.read.forEach((read, e) => (this.byRead[next[read]++] = e));

    /** The address of each object. */
    this.addresses = data.objects.map((o) => (o.module ? `${data.modules[o.module].address}.${o.name}` : o.name));
    this.objectAt = new Map(this.addresses.map((address, o) => [address, o]));
    /** @type {number[][]} */
    this.objectsIn = data.modules.map(() => []);
    data.objects.forEach(({ module }, o) => this.objectsIn[module].push(o));
    /** Whether instances are objects of their own. */
    this.isExpanded = data.objects.some((o) => hasInstances(o) && o.name.endsWith("]"));
  }

  /** @param {number} object */
  nodesOf(object) {
    return span(this.firstNode, object);
  }

  /**
   * Returns the edges through which a node reads.
   * @param {number} node
   */
  readsOf(node) {
    return span(this.firstRead, node);
  }

  /**
   * Returns a node's edges, without those that only order it.
   * @param {number} node
   */
  namedReadsOf(node) {
    return this.readsOf(node).filter((edge) => !this.edges.incidental[edge]);
  }

  /** @param {number} node */
  pathOf(node) {
    return this.paths[this.nodes.path[node]];
  }

  /** @param {number} node */
  stepsOf(node) {
    return this.#scan(this.pathOf(node));
  }

  /**
   * Returns the steps that name an object within its module, and its instance key.
   * @param {number} object
   * @returns {{ name: Step[], key?: Step }}
   */
  nameOf(object) {
    const row = this.objects[object];
    const steps = this.#scan(`.${row.name}`);
    return hasInstances(row) && row.name.endsWith("]") ? { name: steps.slice(0, -1), key: steps.at(-1) } : { name: steps };
  }

  /** @param {string} printed */
  #scan(printed) {
    const steps = this.#scanned.get(printed) ?? scan(printed);
    if (!steps) throw new Error(`cannot read the address ${printed}`);
    this.#scanned.set(printed, steps);
    return steps;
  }

  /** @param {number} node */
  addressOf(node) {
    return this.addresses[this.objectOf[node]] + this.pathOf(node);
  }

  /**
   * Returns "file:line" for a node, or else for its object; "" where there is none.
   * @param {number} object
   * @param {number} [node]
   */
  placeOf(object, node) {
    const { file, line } = node === undefined ? this.objects[object] : { file: this.nodes.file[node], line: this.nodes.line[node] };
    return file < 0 ? "" : `${this.files[file]}:${line}`;
  }

  /**
   * Returns the object or the node that has exactly this address.
   * @param {string} address
   * @returns {Target | undefined}
   */
  lookUp(address) {
    for (const end of stepEnds(address)) {
      const object = this.objectAt.get(address.slice(0, end));
      if (object === undefined) continue;
      if (end === address.length) return { address, object };
      const node = this.nodesOf(object).find((n) => this.pathOf(n) === address.slice(end));
      if (node !== undefined) return { address, object, node };
    }
    return undefined;
  }
}

/**
 * Returns the positions at which a step of an address can end, the last first.
 * @param {string} address
 */
function stepEnds(address) {
  return [address.length, ...[...address.matchAll(/[.[]/g)].map((match) => match.index).reverse()];
}

/** @param {ArrayLike<number>} counts */
function runningTotals(counts) {
  const totals = new Int32Array(counts.length + 1);
  for (let i = 0; i < counts.length; i++) totals[i + 1] = totals[i] + counts[i];
  return totals;
}

/**
 * Returns, for each item, the run that it is in.
 * @param {Int32Array} totals
 */
function owners(totals) {
  const owner = new Int32Array(totals[totals.length - 1]);
  for (let i = 0; i + 1 < totals.length; i++) owner.fill(i, totals[i], totals[i + 1]);
  return owner;
}

/**
 * Returns the items of one run.
 * @param {Int32Array} totals
 * @param {number} run
 */
function span(totals, run) {
  const items = [];
  for (let i = totals[run]; i < totals[run + 1]; i++) items.push(i);
  return items;
}
