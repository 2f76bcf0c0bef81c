// Draws a scene as SVG.

import { curvesOf } from "./curves.js";
import { TOGGLE_WIDTH } from "./sizes.js";
/** @import { Selection as Drawn } from "d3-selection" */
/** @import { Arrangement, Drawing, Placed, Scene } from "./types.js" */

/** @typedef {Drawn<SVGGElement, Placed, import("d3-selection").BaseType, unknown>} DrawnShapes */

const LABEL_HEIGHT = 30;
const TOGGLE_INSET = 18;

/**
 * Replaces the picture. Labels of open modules go above the links, and their outlines below.
 * @param {Drawing} drawing
 * @param {Scene} scene
 * @param {Arrangement} arrangement
 */
export function drawScene(drawing, scene, arrangement) {
  const placed = scene.shapes.map((shape, at) => ({ ...shape, ...arrangement.rects[at], at }));
  const curves = curvesOf(scene, arrangement);
  d3.selectAll("#outlines, #links, #shapes").selectChildren().remove();

  d3.select("#outlines").selectAll().data(placed.filter((s) => s.role === "open")).enter().append("rect").attr("class", "outline")
    .attr("x", (s) => s.x - s.width / 2).attr("y", (s) => s.y - s.height / 2)
    .attr("width", (s) => s.width).attr("height", (s) => s.height).attr("rx", 12);

  const links = d3.select("#links").selectAll().data(scene.links).enter().append("path")
    .attr("class", (link) => `link ${link.style}`).attr("d", (_, i) => curves[i])
    .attr("data-from", (link) => placed[link.from].address).attr("data-to", (link) => placed[link.to].address);

  const shapes = d3.select("#shapes").selectAll().data(placed).enter().append("g")
    .attr("class", (s) => `shape ${s.role} ${s.role === "box" ? drawing.boxes[s.index].marks.join(" ") : ""}`)
    .attr("transform", (s) => `translate(${s.x - s.width / 2},${s.y - s.height / 2})`)
    .attr("role", "button").attr("tabindex", -1).attr("aria-label", (s) => s.address).attr("data-address", (s) => s.address)
    .attr("aria-expanded", (s) => (s.role === "box" ? null : s.role === "open"));
  shapes.append("title").text((s) => s.address);
  drawBoxes(shapes.filter((s) => s.role !== "open"), drawing);
  drawModuleLabels(shapes.filter((s) => s.role === "open"));
  drawToggles(shapes.filter((s) => s.role !== "box"));
  return { placed, shapes, links };
}

/**
 * @param {DrawnShapes} boxes
 * @param {Drawing} drawing
 */
function drawBoxes(boxes, drawing) {
  const family = (/** @type {Placed} */ s) => (s.role === "box" ? drawing.boxes[s.index].family : undefined);
  const centre = (/** @type {Placed} */ s) => (s.width + (s.role === "folded" ? TOGGLE_WIDTH : 0)) / 2;
  boxes.append("rect").attr("class", "target").attr("width", (s) => s.width).attr("height", (s) => s.height);
  boxes.append("rect").attr("class", "body").attr("width", (s) => s.width).attr("height", (s) => s.height).attr("rx", 9)
    .attr("fill", (s) => family(s)?.fill ?? null).attr("stroke", (s) => family(s)?.stroke ?? null);
  drawHalos(boxes, 9);
  boxes.append("text").attr("class", "heading").attr("x", centre).attr("y", (s) => (s.caption ? 19 : 28)).text((s) => s.heading);
  boxes.append("text").attr("x", centre).attr("y", 36).text((s) => s.caption);
}

/** @param {DrawnShapes} modules */
function drawModuleLabels(modules) {
  drawHalos(modules, 12);
  modules.append("text").attr("class", "heading").attr("x", TOGGLE_WIDTH + 6).attr("y", 20).text((s) => s.heading);
}

/**
 * Adds the border that shows while a shape is selected or lit.
 * @param {DrawnShapes} shapes
 * @param {number} radius
 */
function drawHalos(shapes, radius) {
  shapes.append("rect").attr("class", "halo").attr("width", (s) => s.width).attr("height", (s) => s.height).attr("rx", radius);
}

/** @param {DrawnShapes} modules */
function drawToggles(modules) {
  const toggles = modules.append("g").attr("class", "toggle")
    .attr("transform", (s) => `translate(${TOGGLE_INSET},${toggleDrop(s)})`);
  toggles.append("title").text((s) => (s.role === "open" ? "Fold" : "Open"));
  toggles.append("circle").attr("class", "target").attr("r", 15);
  toggles.append("circle").attr("r", 9);
  toggles.append("path").attr("d", (s) => (s.role === "open" ? "M-4,0h8" : "M-4,0h8M0,-4v8"));
}

/** @param {Placed} module */
function toggleDrop({ role, height }) {
  return (role === "open" ? LABEL_HEIGHT : height) / 2;
}

/**
 * Returns where the button that folds or opens a module is.
 * @param {Placed} module
 */
export function togglePoint(module) {
  return { x: module.x - module.width / 2 + TOGGLE_INSET, y: module.y - module.height / 2 + toggleDrop(module), width: 0, height: 0 };
}
