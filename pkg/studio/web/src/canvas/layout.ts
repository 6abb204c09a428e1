import { Graph as Dagre, layout } from "@dagrejs/dagre";
import type { Graph, GraphEdge } from "../api/types";
import type { Point } from "../document/editor";
import { sizeOf } from "./card";

/** All that a layout depends on, so that typing an instruction seldom causes a new one. */
export interface Outline {
  nodes: { id: string; width: number; height: number }[];
  edges: { from: string; to: string; labelled: boolean }[];
}

export interface Layout {
  positions: Map<string, Point>;
  /** The points that each edge passes through, in the order of the edges. */
  routes: Point[][];
}

/** The card of a digression says its trigger already. */
export const labelOf = (edge: GraphEdge): string | undefined => (edge.kind === "entry" ? undefined : edge.label);

export const outlineOf = ({ nodes, edges }: Graph): Outline => ({
  nodes: nodes.map((node) => ({ id: node.id, ...sizeOf(node) })),
  edges: edges.map((edge) => ({ from: edge.from, to: edge.to, labelled: labelOf(edge) !== undefined })),
});

/** The spec's own stages with a card for each skill, or else the stages of one skill. */
export function graphIn({ nodes, edges }: Graph, skill: string | undefined): Graph {
  const shown = nodes.filter((node) => (node.kind === "skill" ? skill === undefined : node.skill === skill));
  const ids = new Set(shown.map((node) => node.id));
  return { nodes: shown, edges: edges.filter((edge) => ids.has(edge.from) && ids.has(edge.to)) };
}

const GAP = 28;

export function arrange({ nodes, edges }: Outline): Layout {
  if (edges.length === 0) return { positions: grid(nodes), routes: [] };
  // Dagre keeps nodes in plain objects, so it gets numbers and never a name from the spec.
  const numbers = new Map(nodes.map(({ id }, index) => [id, String(index)]));
  const ends = edges.map(({ from, to }, index) => ({ v: numbers.get(from) ?? "", w: numbers.get(to) ?? "", name: String(index) }));
  const graph = new Dagre({ multigraph: true }).setGraph({ nodesep: GAP, ranksep: 40, edgesep: 24 });
  nodes.forEach(({ width, height }, index) => graph.setNode(String(index), { width, height }));
  ends.forEach((end, index) => graph.setEdge(end, edges[index]?.labelled ? { width: 200, height: 30, labelpos: "c" } : {}));
  layout(graph);
  return {
    positions: new Map(nodes.map(({ id, width, height }, index) => {
      const { x, y } = graph.node(String(index)) as Point;
      return [id, { x: x - width / 2, y: y - height / 2 }];
    })),
    routes: ends.map((end) => {
      // An edge to the next rank looks best as one curve. A longer one must go round what lies between.
      const { points } = graph.edge(end) as { points: Point[] };
      return points.length > 3 ? points.slice(1, -1) : [];
    }),
  };
}

function grid(nodes: Outline["nodes"]): Map<string, Point> {
  const columns = Math.floor(Math.sqrt(nodes.length));
  const width = Math.max(...nodes.map((node) => node.width)) + GAP;
  const height = Math.max(...nodes.map((node) => node.height)) + 2 * GAP;
  return new Map(nodes.map(({ id }, index) => [id, { x: (index % columns) * width, y: Math.floor(index / columns) * height }]));
}

/** Once anything has been dragged, nodes stay where they are, and new ones go below them. */
export function place(outline: Outline, pinned: Record<string, Point>): Layout {
  const held = outline.nodes.flatMap((node) => (Object.hasOwn(pinned, node.id) ? [{ ...node, ...(pinned[node.id] as Point) }] : []));
  if (held.length === 0) return arrange(outline);
  const positions = new Map(held.map(({ id, x, y }) => [id, { x, y }]));
  const x = Math.min(...held.map((node) => node.x));
  let y = Math.max(...held.map((node) => node.y + node.height)) + 2 * GAP;
  for (const node of outline.nodes.filter(({ id }) => !positions.has(id))) {
    positions.set(node.id, { x, y });
    y += node.height + 2 * GAP;
  }
  return { positions, routes: [] };
}
