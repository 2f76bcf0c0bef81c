// Panning and zooming.

import { byId } from "./dom.js";
/** @import { Point, Rect } from "./types.js" */

const MARGIN = 28;
const LARGEST_FIT = 1.15;
/** The least size, in pixels of the screen, of the labels of an answer. */
const LEGIBLE_TEXT = 11.2;
/** A view of the whole picture is kept through folding down to this scale. */
const SKIMMABLE = 0.6;
/** On a stage narrower than this, such as a phone's, legible labels matter more than a view of everything. */
const SMALL_STAGE = 520;

export class Viewport {
  #frame = byId("stage");
  #surface = d3.select(/** @type {Element} */ (byId("picture")));
  #zoom = d3.zoom().scaleExtent([0.01, 4]).clickDistance(4);
  /** @type {Rect} */
  #content = { x: 0, y: 0, width: 0, height: 0 };
  /** The stage's size when the view was last set. */
  #size = { width: 0, height: 0 };
  #isFitted = false;
  /** The least scale at which labels can be read. */
  #legible;
  /** @type {Rect[]} */
  #answer = [];

  /** @param {number} smallestText the size of the picture's smallest labels */
  constructor(smallestText) {
    this.#legible = LEGIBLE_TEXT / smallestText;
    this.#zoom.on("zoom", (event) => {
      byId("canvas").setAttribute("transform", event.transform);
      this.#isFitted = false;
      this.#countBeyond();
    });
    this.#surface.call(this.#zoom).on("dblclick.zoom", null);
    new ResizeObserver(() => this.#followStage()).observe(this.#frame);
  }

  get #transform() {
    return d3.zoomTransform(byId("picture"));
  }

  get #isSmall() {
    return this.#frame.clientWidth < SMALL_STAGE;
  }

  /** @param {{ width: number, height: number }} content */
  setContent({ width, height }) {
    this.#content = { x: width / 2, y: height / 2, width, height };
    this.#size = { width: this.#frame.clientWidth, height: this.#frame.clientHeight };
  }

  /** Shows the whole picture, and goes on doing so as the stage changes its size. */
  fit() {
    this.#show(this.#content, LARGEST_FIT);
    this.#isFitted = true;
  }

  /**
   * Gives the first view of a picture: all of it or, on a small stage, the box nearest to its middle.
   * @param {Rect[]} boxes
   */
  introduce(boxes) {
    this.fit();
    if (this.#isSmall) this.#showLegibly(nearestFirst(boxes, this.#content).slice(0, 1));
  }

  /**
   * After a new layout, keeps something that has moved where it was on the screen.
   * A view of the whole picture stays one, as long as it can be read.
   * @param {Point} before
   * @param {Point} after
   */
  keepPlace(before, after) {
    if (this.#isFitted && this.#scaleFor(this.#content) >= (this.#isSmall ? this.#legible : SKIMMABLE)) this.fit();
    else this.#zoom.translateBy(this.#surface, before.x - after.x, before.y - after.y);
  }

  /**
   * @param {number} factor
   * @param {Point} [around] what stays where it is, in place of the middle
   */
  zoomBy(factor, around) {
    this.#zoom.scaleBy(this.#surface, factor, around && this.#transform.apply([around.x, around.y]));
  }

  /** @param {Point} by in pixels of the screen */
  panBy({ x, y }) {
    this.#zoom.translateBy(this.#surface, x / this.#transform.k, y / this.#transform.k);
  }

  /**
   * Brings a rectangle into view, and moves nothing if it is.
   * @param {Rect} area
   */
  reveal(area) {
    if (!this.#isInView(area)) this.#show(area, this.#transform.k);
  }

  /**
   * Shows as much of an answer as can be read, and its first rectangle at least.
   * From then on, the stage counts those that are out of view.
   * @param {Rect[]} rects
   */
  showAnswer(rects) {
    this.#showLegibly(rects);
    this.follow(rects);
  }

  /**
   * Takes the rectangles of the answer, without moving.
   * @param {Rect[]} rects
   */
  follow(rects) {
    this.#answer = rects;
    this.#countBeyond();
  }

  #countBeyond() {
    const beyond = this.#answer.filter((rect) => !this.#isInView(this.#cornerOf(rect))).length;
    const text = beyond > 0 ? `${beyond} of ${this.#answer.length} out of view` : "";
    if (byId("beyond").textContent !== text) byId("beyond").textContent = text;
  }

  /** @param {Rect[]} rects */
  #showLegibly([first, ...others]) {
    if (!first) return;
    const area = nearestFirst(others, first).reduce((shown, rect) => {
      const grown = boundsOf([shown, rect]);
      return this.#scaleFor(grown) >= this.#legible ? grown : shown;
    }, this.#cornerOf(first));
    if (this.#transform.k < this.#legible) this.#show(area, this.#legible * 1.05);
    else this.reveal(area);
  }

  /**
   * Returns as much of a rectangle as can be read at once, from the top left, where a box has its label.
   * @param {Rect} rect
   */
  #cornerOf(rect) {
    const width = Math.min(rect.width, this.#room.width / this.#legible);
    const height = Math.min(rect.height, this.#room.height / this.#legible);
    return { x: rect.x - (rect.width - width) / 2, y: rect.y - (rect.height - height) / 2, width, height };
  }

  /** @param {Rect} area */
  #isInView({ x, y, width, height }) {
    const [left, top] = this.#transform.apply([x - width / 2, y - height / 2]);
    const [right, bottom] = this.#transform.apply([x + width / 2, y + height / 2]);
    return left >= 0 && top >= 0 && right <= this.#frame.clientWidth && bottom <= this.#frame.clientHeight;
  }

  /** Fits the picture again or, where the reader has moved it, keeps its middle. */
  #followStage() {
    const before = this.#size;
    this.#size = { width: this.#frame.clientWidth, height: this.#frame.clientHeight };
    if (this.#isFitted) this.fit();
    else this.panBy({ x: (this.#size.width - before.width) / 2, y: (this.#size.height - before.height) / 2 });
    if (this.#isFitted) this.#showLegibly(this.#answer);
  }

  get #room() {
    const margin = this.#isSmall ? MARGIN / 2 : MARGIN;
    return { width: this.#frame.clientWidth - 2 * margin, height: this.#frame.clientHeight - 2 * MARGIN };
  }

  /** @param {Rect} area */
  #scaleFor({ width, height }) {
    return Math.min(this.#room.width / (width || 1), this.#room.height / (height || 1));
  }

  /**
   * Centres an area, as large as fits, but shows no more of what lies outside the picture than it must.
   * @param {Rect} area
   * @param {number} largest the scale not to exceed
   */
  #show(area, largest) {
    this.#size = { width: this.#frame.clientWidth, height: this.#frame.clientHeight };
    const scale = Math.max(0.01, Math.min(largest, this.#scaleFor(area)));
    const x = centreWithin(area.x, this.#room.width / scale, this.#content.width);
    const y = centreWithin(area.y, this.#room.height / scale, this.#content.height);
    this.#zoom.transform(this.#surface, d3.zoomIdentity.translate(this.#size.width / 2, this.#size.height / 2).scale(scale).translate(-x, -y));
  }
}

/**
 * Returns the centre nearest to one that is wanted at which a view lies in the picture, or has all of it.
 * @param {number} wanted
 * @param {number} view its length
 * @param {number} picture its length
 */
function centreWithin(wanted, view, picture) {
  return view >= picture ? picture / 2 : Math.min(Math.max(wanted, view / 2), picture - view / 2);
}

/**
 * @param {Rect[]} rects
 * @param {Point} point
 */
function nearestFirst(rects, point) {
  const distance = (/** @type {Point} */ { x, y }) => Math.hypot(x - point.x, y - point.y);
  return rects.toSorted((a, b) => distance(a) - distance(b));
}

/** @param {Rect[]} rects */
function boundsOf(rects) {
  const left = Math.min(...rects.map((r) => r.x - r.width / 2));
  const right = Math.max(...rects.map((r) => r.x + r.width / 2));
  const top = Math.min(...rects.map((r) => r.y - r.height / 2));
  const bottom = Math.max(...rects.map((r) => r.y + r.height / 2));
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}
