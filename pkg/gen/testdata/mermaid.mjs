// Reads an array of flowcharts and prints the labels that Mermaid finds. NODE_PATH says where Mermaid is.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const { JSDOM } = require("jsdom");
globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import(pathToFileURL(require.resolve("mermaid")));

// Mermaid holds the entity #N; in this form until it draws.
const shown = (text) => text.replace(/ﬂ°°(\d+)¶ß/g, (_, code) => String.fromCodePoint(code));

const results = [];
for (const chart of JSON.parse(readFileSync(0, "utf8"))) {
  await mermaid.parse(chart);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(chart);
  results.push({
    nodes: [...db.getVertices().values()].map((node) => shown(node.text)),
    edges: db.getEdges().map((edge) => shown(edge.text)),
  });
}
console.log(JSON.stringify(results));
