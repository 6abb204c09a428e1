import { ReactFlowProvider } from "@xyflow/react";
import { MessagesSquare, Network, Plus, TriangleAlert } from "lucide-react";
import { useState, type ReactElement } from "react";
import { useAnalysis, useBroken } from "../document/analysis";
import { editGraph, toConversation } from "../document/edits";
import { editor } from "../document/store";
import { useSkill } from "../shell/selection";
import { fitCanvas, useView } from "../shell/view";
import { Segmented } from "../ui/Buttons";
import { Canvas } from "./Canvas";
import { JsonView } from "./JsonView";

const EDGES = { transition: "Transition", dependency: "Dependency", escalation: "Escalation" };
type Edge = keyof typeof EDGES;

const add = (kind: "stage" | "digression"): void => void editGraph({ action: "add", kind, path: useView.getState().selected });

const autoLayout = (): void => void editor.change(() => ({ positions: {} })).then(fitCanvas);

export function Middle(): ReactElement {
  const middle = useView((view) => view.middle);
  const [connectAs, setConnectAs] = useState<Edge>("transition");
  const skill = useSkill()?.name;
  const has = (kind: string) => ({ graph }: ReturnType<typeof useAnalysis.getState>) => graph.nodes.some((node) => node.kind === kind && node.skill === skill);
  const hasSteps = useAnalysis(has("step"));
  const hasStages = useAnalysis(has("stage"));
  return (
    <main className="middle">
      <div className="toolbar">
        <Segmented label="View" options={{ graph: "Graph", json: "JSON" }} value={middle} onChange={(view) => useView.setState({ middle: view })} />
        {middle === "graph" && (
          <>
            <button className="button" aria-label={hasSteps ? "Add step" : "Add stage"} onClick={() => add("stage")}><Plus /> {hasSteps ? "Step" : "Stage"}</button>
            {hasStages && <button className="button" aria-label="Add digression" onClick={() => add("digression")}><Plus /> Digression</button>}
            <label className="inline">
              Connect as
              <select value={connectAs} onChange={(event) => setConnectAs(event.target.value as Edge)}>
                {Object.entries(EDGES).map(([kind, name]) => <option key={kind} value={kind}>{name}</option>)}
              </select>
            </label>
          </>
        )}
        <span className="grow" />
        {hasSteps && <button className="button" onClick={() => void toConversation()}><MessagesSquare /> To conversation</button>}
        {middle === "graph" && <button className="button" onClick={autoLayout}><Network /> Auto layout</button>}
      </div>
      {middle === "graph" ? <ReactFlowProvider><Canvas connectAs={connectAs} /></ReactFlowProvider> : <JsonView />}
      <Outdated />
    </main>
  );
}

function Outdated(): ReactElement | null {
  const loads = useAnalysis((analysis) => analysis.loads);
  const broken = useBroken();
  const middle = useView((view) => view.middle);
  if (loads) return null;
  return (
    <p className="banner floating" role="status">
      <TriangleAlert />
      {broken ? "The text is not JSON yet. It is kept, and the graph and forms wait for it." : "The spec does not load, so the graph waits for the errors under Problems to be fixed."}
      {broken && middle === "graph" && <button className="link" onClick={() => useView.setState({ middle: "json" })}>Show the text</button>}
    </p>
  );
}
