import { BaseEdge, EdgeLabelRenderer, type Edge, type EdgeProps } from "@xyflow/react";
import { memo, type ReactElement } from "react";
import type { GraphEdge } from "../api/types";
import type { Point } from "../document/editor";
import { select } from "../shell/view";
import { labelOf } from "./layout";

export type LinkEdge = Edge<{ edge: GraphEdge; route: Point[] }, "link">;

/** A curve that leaves and reaches each point going downwards. */
function curve(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      if (!last) return `M${x},${y}`;
      const bend = y > last.y ? (y - last.y) / 2 : 60;
      return `C${last.x},${last.y + bend} ${x},${y - bend} ${x},${y}`;
    })
    .join(" ");
}

export const Link = memo(function Link({ sourceX, sourceY, targetX, targetY, data, markerEnd, selected }: EdgeProps<LinkEdge>): ReactElement | null {
  if (!data) return null;
  const { edge, route } = data;
  const middle = route[Math.floor(route.length / 2)] ?? { x: sourceX + (targetX - sourceX) * 0.78, y: sourceY + (targetY - sourceY) * 0.58 }; // past the middle, where siblings have parted
  return (
    <>
      <BaseEdge className={edge.kind} markerEnd={markerEnd} path={curve([{ x: sourceX, y: sourceY }, ...route, { x: targetX, y: targetY }])} />
      {labelOf(edge) && (
        <EdgeLabelRenderer>
          <button
            className={`edge-label nopan ${edge.kind}`}
            aria-pressed={selected}
            title={edge.label}
            style={{ transform: `translate(-50%, -50%) translate(${middle.x}px, ${middle.y}px)` }}
            onClick={() => select(edge.path)}
          >
            {edge.label}
          </button>
        </EdgeLabelRenderer>
      )}
    </>
  );
});
