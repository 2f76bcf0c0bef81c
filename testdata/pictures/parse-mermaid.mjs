// Reads a JSON array of flowcharts, and prints what Mermaid's parser finds in each.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

// Mermaid's sanitiser wants a window before it loads.
globalThis.window = new JSDOM("").window;
globalThis.document = globalThis.window.document;
const { default: mermaid } = await import("mermaid");

// Mermaid holds entities in a spelling of its own until it renders.
function shown(label) {
  const element = globalThis.document.createElement("div");
  element.innerHTML = label.replaceAll("ﬂ°°", "&#").replaceAll("¶ß", ";").replaceAll(/<br\/?>/g, "\n");
  return element.textContent;
}

const found = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  await mermaid.parse(text);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);
  const labels = Object.fromEntries([...db.getVertices()].map(([id, vertex]) => [id, shown(vertex.text)]));
  found.push({ labels, edges: db.getEdges().length });
}
globalThis.console.log(JSON.stringify(found));
