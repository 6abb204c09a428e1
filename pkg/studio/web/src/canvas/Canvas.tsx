import { Background, Controls, ReactFlow, useStore, type NodeChange } from "@xyflow/react";
import { Plus, Workflow } from "lucide-react";
import { useMemo, useState, type KeyboardEvent, type ReactElement } from "react";
import type { EdgeKind } from "../api/types";
import { useAnalysis } from "../document/analysis";
import type { Point } from "../document/editor";
import { editGraph } from "../document/edits";
import { editor } from "../document/store";
import { useSkill } from "../shell/selection";
import { select, useView } from "../shell/view";
import { Empty } from "../ui/Empty";
import { Link, type LinkEdge } from "./Link";
import { useFollowSkill, useMarks } from "./marks";
import { StageCard, type StageNode } from "./StageCard";
import { useCamera } from "./useCamera";
import { useElements } from "./useElements";

/** Below this zoom a card shows only its name. */
const FAR = 0.35;

const nodeTypes = { stage: StageCard };
const edgeTypes = { link: Link };

const selectNode = (_: unknown, { data }: StageNode): void => select(data.node.path);
const selectEdge = (_: unknown, { data }: LinkEdge): void => select(data?.edge.path ?? "");

export function Canvas({ connectAs }: { connectAs: EdgeKind }): ReactElement {
  const skill = useSkill();
  const scope = skill?.path ?? "";
  const marks = useMarks();
  const loads = useAnalysis((analysis) => analysis.loads);
  const documents = useView((view) => view.documents);
  const far = useStore(({ transform }) => transform[2] < FAR);
  const placed = useElements(skill?.name, marks);
  const { nodes, onNodesChange } = useDragging(placed.nodes);
  useFollowSkill(marks?.skill);
  useCamera(nodes, `${documents} ${scope}`, `${nodes.length} ${placed.edges.length}`);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Delete" && event.key !== "Backspace") return;
    const edit = {
      nodes: nodes.flatMap((node) => (node.selected ? [node.id] : [])),
      edges: placed.edges.flatMap(({ selected, data }) => (selected && data ? [data.edge.path] : [])),
    };
    if (edit.nodes.length + edit.edges.length === 0) return;
    void editGraph({ action: "remove", ...edit });
    select(scope);
  };
  return (
    <div className={loads ? "canvas" : "canvas outdated"} data-far={far} tabIndex={-1} onKeyDown={onKeyDown}>
      <ReactFlow<StageNode, LinkEdge>
        nodes={nodes}
        edges={placed.edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={onNodesChange}
        onNodeClick={selectNode}
        onEdgeClick={selectEdge}
        onPaneClick={() => select(scope)}
        onConnect={({ source, target }) => void editGraph({ action: "connect", kind: connectAs, from: source, to: target })}
        deleteKeyCode={null}
        selectionKeyCode={null}
        selectNodesOnDrag={false}
        connectionRadius={60}
        minZoom={0.05}
        onlyRenderVisibleElements={nodes.length > 50}
      >
        <Background gap={18} size={1.6} color="var(--dots)" />
        <Controls showInteractive={false} position="bottom-right" orientation="horizontal" />
      </ReactFlow>
      {nodes.length === 0 && loads && (
        <Empty icon={Workflow} title="No stages yet">
          <p>Stages decide what the agent says, and which tools it may use. Add one, or open an example from the File menu.</p>
          <button className="button primary" onClick={() => void editGraph({ action: "add", kind: "stage", path: scope })}><Plus /> Add the first stage</button>
        </Empty>
      )}
    </div>
  );
}

/** A node in the hand moves only here. When it is put down, every node's place becomes one edit. */
function useDragging(placed: StageNode[]): { nodes: StageNode[]; onNodesChange: (changes: NodeChange<StageNode>[]) => void } {
  const [held, setHeld] = useState<{ id: string; position: Point }>();
  const nodes = useMemo(() => placed.map((node) => (node.id === held?.id ? { ...node, position: held.position, dragging: true } : node)), [placed, held]);
  const onNodesChange = (changes: NodeChange<StageNode>[]): void => {
    const change = changes.findLast((candidate) => candidate.type === "position");
    if (!change?.position) return;
    const { id, position } = change;
    setHeld({ id, position });
    if (change.dragging) return;
    const places = Object.fromEntries(placed.map((node) => [node.id, node.id === id ? position : node.position]));
    void editor.change(({ positions }) => ({ positions: { ...positions, ...places } })).then(() => setHeld(undefined));
  };
  return { nodes, onNodesChange };
}
