// What a node's card says, and so how large it is. The sizes are those of canvas.css.
import type { GraphNode } from "../api/types";

export interface Row {
  kind: "verbatim" | "slots" | "tools" | "deny" | "commit" | "gate" | "trigger" | "done" | "then";
  text: string;
  lines: number;
}

const [HEAD, LINE, GAP, FOOT] = [36, 17, 4, 6];

const linesOf = (text: string, perLine: number): number => Math.min(2, Math.ceil(text.length / perLine));

export function rowsOf(node: GraphNode): Row[] {
  const rows: [Row["kind"], string | undefined][] = [
    [node.kind === "digression" ? "trigger" : "gate", node.gate?.text],
    ["verbatim", node.verbatim],
    ["slots", node.slots?.join(", ")],
    ["tools", node.tools?.filter((tool) => tool !== node.commit?.tool).join(", ")],
    ["deny", node.deny?.join(", ")],
    ["commit", node.commit && `${node.commit.tool} if ${node.commit.when.text}`],
    ["done", node.done?.text],
    ["then", node.resume],
  ];
  return rows.flatMap(([kind, text]) => (text ? [{ kind, text, lines: linesOf(text, 35) }] : []));
}

export const instructionLines = (node: GraphNode): number => linesOf(node.instruction ?? "", 44);

export function sizeOf(node: GraphNode): { width: number; height: number } {
  const body = [instructionLines(node), ...rowsOf(node).map((row) => row.lines)].reduce((sum, lines) => sum + (lines && lines * LINE + GAP), 0);
  return body === 0 ? { width: 200, height: HEAD } : { width: 300, height: HEAD + body + FOOT };
}
