import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { Check, CircleDot, CornerDownRight, Flag, Puzzle, TriangleAlert } from "lucide-react";
import { memo, type ReactElement } from "react";
import type { GraphNode, Severity } from "../api/types";
import { instructionLines, rowsOf } from "./card";

export type Mark = "active" | "done";
export type StageNode = Node<{ node: GraphNode; mark?: Mark; fault?: Severity }, "stage">;

export function NodeIcon({ node }: { node: GraphNode }): ReactElement {
  if (node.kind === "skill") return <Puzzle />;
  if (node.kind === "digression") return <CornerDownRight />;
  return node.terminal ? <Flag /> : <CircleDot />;
}

function Card({ data: { node, mark, fault } }: NodeProps<StageNode>): ReactElement {
  const connectable = node.kind === "stage" || node.kind === "step";
  return (
    <div className={`stage kind-${node.kind} ${node.layer ? "aside" : ""}`} data-mark={mark}>
      <Handle type="target" position={Position.Top} isConnectable={connectable} />
      <div className="stage-head">
        {mark === "done" ? <Check /> : <NodeIcon node={node} />}
        <strong title={node.name}>{node.name}</strong>
        {fault && <TriangleAlert className={fault} aria-label={fault} />}
        <span className="tag">{mark ?? (node.terminal ? "end" : node.join ? `join ${node.join}` : !connectable && node.kind)}</span>
      </div>
      {node.instruction && <p className={`says lines-${instructionLines(node)}`} title={node.instruction}>{node.instruction}</p>}
      {rowsOf(node).map(({ kind, text, lines }) => (
        <div key={kind} className={`stage-row row-${kind}`} title={text}><span>{kind}</span><span className={`lines-${lines}`}>{text}</span></div>
      ))}
      <Handle type="source" position={Position.Bottom} isConnectable={connectable} />
    </div>
  );
}

export const StageCard = memo(Card, (old, now) => old.data === now.data);
