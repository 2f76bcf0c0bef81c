// The data that the page of the architecture view carries, as architecture.go
// writes it. A number that names a node is its position in the list, or -1 for
// none.

/**
 * @typedef {object} Diagram
 * @property {DiagramNode[]} nodes Each box before what it holds.
 * @property {Arrow[]} edges
 * @property {Arrow[]} undrawn Those that the picture sums up or leaves out.
 * @property {string[]} notes
 * @property {KeyEntry[]} key
 * @property {string} base What the changes are from, or "".
 * @property {import("../types.js").Diagnostic[]} diagnostics
 */

/**
 * @typedef {object} Change
 * @property {string} name "created", "replaced" or the like.
 * @property {boolean} possible Whether it is not certain.
 * @property {number} gravity The higher, the graver.
 * @property {string} colour
 */

/** @typedef {{ meaning: string, colour: string, width: number, dashes: string, fill: string, isArrow: boolean }} KeyEntry One with no colour has no sample. */

/**
 * @typedef {object} DiagramNode A box or a card. Node i is the group #ni of the picture.
 * @property {string} id
 * @property {string} label
 * @property {string[]} captions
 * @property {number} parent
 * @property {Change} [change]
 * @property {Resource[]} resources Its own, then those folded into it.
 */

/** @typedef {{ address: string, place: string, names: string[], folded: boolean, change?: Change }} Resource `names` holds its name in the cloud, and its ranges. */

/**
 * @typedef {object} Arrow Edge i is the group #ei of the picture.
 * @property {number} from
 * @property {number} to
 * @property {string} meaning
 * @property {string} label
 * @property {boolean} both Whether it points both ways.
 * @property {boolean} possible Whether it depends on something unknown.
 * @property {Change} [change]
 */

export {};
