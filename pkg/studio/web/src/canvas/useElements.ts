// Turns the server's graph into React Flow's nodes and edges.
import { MarkerType } from "@xyflow/react";
import { useMemo, useState } from "react";
import type { Diagnostic, Graph, GraphNode, Severity } from "../api/types";
import { useAnalysis } from "../document/analysis";
import { useEditor } from "../document/store";
import { innermost } from "../json/pointer";
import { useView } from "../shell/view";
import { sizeOf } from "./card";
import { graphIn, outlineOf, place, type Outline } from "./layout";
import type { LinkEdge } from "./Link";
import type { Marks } from "./marks";
import type { Mark, StageNode } from "./StageCard";

export function useElements(skill: string | undefined, marks: Marks | undefined): { nodes: StageNode[]; edges: LinkEdge[] } {
  const whole = useAnalysis((analysis) => analysis.graph);
  const diagnostics = useAnalysis((analysis) => analysis.check.diagnostics);
  const pinned = useEditor((state) => state.history.present.positions);
  const selected = useView((view) => view.selected);
  const [[keepNodes, keepEdges]] = useState(() => [keeper<StageNode>(), keeper<LinkEdge>()] as const);

  const graph = useMemo(() => graphIn(whole, skill), [whole, skill]);
  const outline = useMemo(() => JSON.stringify(outlineOf(graph)), [graph]);
  const layout = useMemo(() => place(JSON.parse(outline) as Outline, pinned), [outline, pinned]);
  const faults = useMemo(() => faultsOf(graph, diagnostics), [graph, diagnostics]);

  return useMemo(() => {
    const chosenEdge = graph.edges.find((edge) => edge.path === selected && edge.kind !== "entry");
    const chosenNode = chosenEdge ? undefined : innermost(graph.nodes, selected);
    const nodes = graph.nodes.map((node): StageNode => ({
      id: node.id, type: "stage", ariaLabel: node.name, ...sizeOf(node), measured: sizeOf(node),
      position: layout.positions.get(node.id) ?? { x: 0, y: 0 },
      selected: node === chosenNode,
      data: { node, mark: markOf(node, marks), fault: faults.get(node) },
    }));
    const edges = graph.edges.map((edge, index): LinkEdge => ({
      id: String(index), type: "link", source: edge.from, target: edge.to, ariaLabel: `${edge.kind} from ${edge.from} to ${edge.to}`,
      markerEnd: { type: MarkerType.ArrowClosed, color: edge.kind === "escalation" ? "var(--warn-line)" : "var(--edge)", width: 22, height: 22, markerUnits: "userSpaceOnUse" },
      selected: edge === chosenEdge,
      data: { edge, route: layout.routes[index] ?? [] },
    }));
    return { nodes: keepNodes(nodes), edges: keepEdges(edges) };
  }, [graph, layout, faults, marks, selected, keepNodes, keepEdges]);
}

function markOf(node: GraphNode, marks: Marks | undefined): Mark | undefined {
  if (!marks || node.skill !== marks.skill) return undefined;
  const { active, done, overlay_path } = marks.status;
  if (node.kind === "skill") return "active";
  if (node.kind === "digression") return overlay_path.includes(node.name) ? "active" : undefined;
  return active.includes(node.name) ? "active" : done.includes(node.name) ? "done" : undefined;
}

/** Errors come first in a report, so the first fault of a node is its worst. */
function faultsOf(graph: Graph, diagnostics: Diagnostic[]): Map<GraphNode | undefined, Severity> {
  return new Map(diagnostics.toReversed().map(({ path, severity }) => [innermost(graph.nodes, path), severity]));
}

/** Hands back last time's object for each item that is still the same, so that it is not drawn again. */
function keeper<T>(): (items: T[]) => T[] {
  let known = new Map<string, T>();
  return (items) => {
    known = new Map(items.map((item) => {
      const key = JSON.stringify(item);
      return [key, known.get(key) ?? item];
    }));
    return [...known.values()];
  };
}
