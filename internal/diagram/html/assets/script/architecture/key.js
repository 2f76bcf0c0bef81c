// The legend, which stays in place while the picture moves.

import { byId, element } from "../dom.js";
/** @import { KeyEntry } from "./types.js" */

/** @param {KeyEntry[]} key */
export function showKey(key) {
  byId("families").replaceChildren(...key.map((entry) => element("li", {}, sampleOf(entry), entry.meaning)));
  byId("legend").hidden = key.length === 0;
}

/** @param {KeyEntry} entry */
function sampleOf({ colour, width, dashes, fill, isArrow }) {
  if (!colour) return undefined;
  const sample = d3.create("svg").attr("aria-hidden", "true");
  sample.append("path").attr("d", isArrow ? "M0,7H22" : "M5,1.5H25q3.5,0 3.5,3.5V9q0,3.5 -3.5,3.5H5q-3.5,0 -3.5,-3.5V5q0,-3.5 3.5,-3.5")
    .attr("fill", fill || "none").attr("stroke", colour).attr("stroke-width", width).attr("stroke-dasharray", dashes || null);
  if (isArrow) sample.append("path").attr("d", "M21,3L30,7L21,11Z").attr("fill", colour);
  return sample.node() ?? undefined;
}
