// What the keys do. The search field and the help dialog keep their own.

import { byId } from "./dom.js";
import { goTo } from "./history.js";
import { ZOOM_STEP, shapeAround } from "./pointer.js";
/** @import { Placed, Point, Surface } from "./types.js" */

const PAN_STEP = 80;

/** The keys that stand for a click on an element, by its id. */
const SHORTCUTS = new Map([
  ["a", "ask-show"],
  ["i", "ask-impact"],
  ["d", "ask-deps"],
  ["0", "fit"],
  ["[", "fold-all"],
  ["]", "open-all"],
  ["?", "show-help"],
]);

const DIRECTIONS = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

/**
 * @param {Surface} picture
 * @param {{ focus(): void }} search
 */
export function listenToKeys(picture, search) {
  document.addEventListener("keydown", (event) => {
    const isTaken = event.target instanceof Element && event.target.closest("input, dialog[open]");
    if (isTaken || isForBrowser(event)) return;
    if (pressAnywhere(event, picture, search) || pressInPicture(event, picture)) event.preventDefault();
  });
  // Tab can lead to a shape that has been panned away.
  document.addEventListener("keyup", ({ key, target }) => {
    const shape = key === "Tab" && shapeAround(target);
    if (shape) revealShape(picture, shape);
  });
}

/**
 * Reports whether a key is one of the browser's shortcuts. Many keyboards need Alt or AltGr for a sign such as "[".
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
  const isSign = /^[^\w ]$/.test(event.key);
  return event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph")) || (event.altKey && !isSign);
}

/**
 * Reports whether the key meant anything.
 * @param {KeyboardEvent} event
 * @param {Surface} picture
 * @param {{ focus(): void }} search
 */
function pressAnywhere({ key }, picture, search) {
  const clicked = SHORTCUTS.get(key);
  if (clicked) document.getElementById(clicked)?.click();
  else if (key === "/") search.focus();
  else if (key === "Escape") goTo("");
  else if (key === "+" || key === "=") zoomOnFocus(picture, ZOOM_STEP);
  else if (key === "-") zoomOnFocus(picture, 1 / ZOOM_STEP);
  else if (key === "p") byId("panel").focus();
  else if (key === "g") moveFocus(picture, shapeAround(document.querySelector("#picture .selected")) ?? picture.placed[0]);
  else return false;
  return true;
}

/**
 * Reports whether the key meant anything.
 * @param {KeyboardEvent} event
 * @param {Surface} picture
 */
function pressInPicture({ key, shiftKey, target }, picture) {
  if (target instanceof Node && byId("panel").contains(target)) return false;
  const shape = shapeAround(target);
  const direction = DIRECTIONS.get(key);
  if (direction && shiftKey) picture.viewport.panBy({ x: -direction.x * PAN_STEP, y: -direction.y * PAN_STEP });
  else if (direction) moveFocus(picture, shape ? neighbour(picture.placed, shape, direction) : picture.placed[0]);
  else if (shape && key === " " && shape.role !== "box" && picture.toggle) picture.toggle(shape.index);
  else if (shape && (key === "Enter" || key === " ")) picture.pick(shape);
  else return false;
  return true;
}

/**
 * @param {Surface} picture
 * @param {Placed} [shape]
 */
function moveFocus(picture, shape) {
  if (!shape) return;
  picture.focus(shape.at);
  revealShape(picture, shape);
}

/**
 * @param {Surface} picture
 * @param {Placed} shape
 */
function revealShape(picture, shape) {
  picture.viewport.reveal({ ...shape, ...anchorOf(shape), ...(shape.role === "open" && { width: 0, height: 0 }) });
}

/**
 * Zooms, and keeps the shape that has the focus in view.
 * @param {Surface} picture
 * @param {number} factor
 */
function zoomOnFocus(picture, factor) {
  const shape = shapeAround(document.activeElement);
  picture.viewport.zoomBy(factor, shape && anchorOf(shape));
  if (shape) revealShape(picture, shape);
}

/**
 * Returns the nearest shape in a direction, favouring those straight ahead.
 * @param {Placed[]} shapes
 * @param {Placed} from
 * @param {Point} direction
 */
function neighbour(shapes, from, direction) {
  const origin = anchorOf(from);
  let nearest;
  let least = Infinity;
  for (const shape of shapes) {
    const [dx, dy] = [anchorOf(shape).x - origin.x, anchorOf(shape).y - origin.y];
    const ahead = dx * direction.x + dy * direction.y;
    const distance = ahead + 2 * Math.abs(dx * direction.y + dy * direction.x);
    if (ahead > 1 && distance < least) [nearest, least] = [shape, distance];
  }
  return nearest;
}

/**
 * Returns the point that stands for a shape: for an open module, its label.
 * @param {Placed} shape
 */
function anchorOf({ role, x, y, width, height }) {
  return role === "open" ? { x: x - width / 2 + 80, y: y - height / 2 + 15 } : { x, y };
}
