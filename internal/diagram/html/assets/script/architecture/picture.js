// The picture that was laid out when the page was written, and what is lit in it.

import { byId } from "../dom.js";
import { fragmentFor } from "../fragment.js";
import { goTo } from "../history.js";
import { Viewport } from "../viewport.js";
import { changeText } from "./changes.js";
/** @import { Placed } from "../types.js" */
/** @import { Diagram } from "./types.js" */

const CAPTION_SIZE = 11;

export class FixedPicture {
  viewport = new Viewport(CAPTION_SIZE);
  /** @type {Placed[]} */
  placed;
  #diagram;
  #shapes;

  /** @param {Diagram} diagram */
  constructor(diagram) {
    this.#diagram = diagram;
    const svg = /** @type {SVGSVGElement} */ (byId("canvas").querySelector("svg"));
    const { width, height } = svg.viewBox.baseVal;
    d3.select(svg).attr("role", "none").select("g > title").remove();
    const groups = diagram.nodes.map((_, i) => byId(`n${i}`));
    this.placed = diagram.nodes.map(({ id, label, parent }, at) => {
      const role = groups[at].classList.contains("cluster") ? "open" : "box";
      return { role, at, index: at, address: id, heading: label, caption: "", parent, ...rectOf(groups[at]) };
    });
    this.#shapes = d3.selectAll(groups).data(this.placed)
      .attr("role", "button").attr("tabindex", (s) => (s.at === 0 ? 0 : -1)).attr("data-address", (s) => s.address)
      .attr("aria-label", (s) => [s.heading, changeText(diagram.nodes[s.at].change)].filter(Boolean).join(", "));
    this.viewport.setContent({ width, height });
    this.viewport.introduce(this.placed.filter((s) => s.role === "box"));
  }

  /** @param {number} at */
  focus(at) {
    this.#shapes.attr("tabindex", (s) => (s.at === at ? 0 : -1)).nodes()[at]?.focus({ preventScroll: true });
  }

  /** @param {Placed} shape */
  pick({ address }) {
    goTo(fragmentFor("show", address));
  }

  /**
   * Marks some nodes, and fades all but what they hold, their arrows and the other ends of those.
   * @param {number[]} selected
   */
  select(selected) {
    const { nodes, edges } = this.#diagram;
    const held = new Set(selected);
    nodes.forEach(({ parent }, at) => held.has(parent) && held.add(at));
    const arrows = new Set(edges.filter(({ from, to }) => held.has(from) || held.has(to)));
    const lit = new Set([...held, ...[...arrows].flatMap(({ from, to }) => [from, to])]);
    this.#shapes
      .classed("selected", (s) => selected.includes(s.at)).attr("aria-current", (s) => selected.includes(s.at) || null)
      .classed("faded", (s) => selected.length > 0 && s.role === "box" && !lit.has(s.at));
    edges.forEach((arrow, i) => byId(`e${i}`).classList.toggle("faded", selected.length > 0 && !arrows.has(arrow)));
    this.viewport.showAnswer([...new Set([...selected, ...lit])].map((at) => this.placed[at]));
  }
}

/**
 * Returns where an element is in the picture, which must not be zoomed yet.
 * @param {Element} drawn
 */
function rectOf(drawn) {
  const origin = byId("picture").getBoundingClientRect();
  const { x, y, width, height } = drawn.getBoundingClientRect();
  return { x: x - origin.x + width / 2, y: y - origin.y + height / 2, width, height };
}
