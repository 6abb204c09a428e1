import { ArrowLeft, Settings2 } from "lucide-react";
import { memo, type ReactElement } from "react";
import { useShallow } from "zustand/shallow";
import type { GraphNode } from "../api/types";
import { NodeIcon } from "../canvas/StageCard";
import { useAnalysis } from "../document/analysis";
import { useEditor } from "../document/store";
import { titleOf } from "../forms/props";
import { find, join, within } from "../json/pointer";
import { isObject, type Json } from "../json/value";
import { memberSchema, sectionsOf, shapeOf, type Schema } from "../schema/schema";
import { useSubject } from "./selection";
import { select } from "./view";

const UNSET = "unset";

/** How many items a section has, if that is the kind of thing it is. */
function sizeOf(schema: Schema, value: Json | undefined): string {
  if (value === undefined) return UNSET;
  if (Array.isArray(value)) return String(value.length);
  return shapeOf(schema) === "map" && isObject(value) ? String(Object.keys(value).length) : "";
}

export function Sections(): ReactElement {
  const { scope, scopeSchema, skill, path } = useSubject();
  const names = sectionsOf(scopeSchema);
  const sizes = useEditor(useShallow(({ value }) => names.map((name) => sizeOf(memberSchema(scopeSchema, name), find(value, join(scope, name))))));
  const sections = names.map((name, index) => ({ name, at: join(scope, name), size: sizes[index], hint: memberSchema(scopeSchema, name).description }));
  const nodes = useAnalysis(({ graph }) => graph.nodes);
  const stages = nodes.filter((node) => node.kind !== "skill" && node.skill === skill?.name);
  return (
    <nav className="sections" aria-label="Sections">
      {skill && <button className="entry-link back" onClick={() => select("")}><ArrowLeft /><span>Whole agent</span></button>}
      <h3>{skill ? `Sections of ${skill.name}` : "Sections"}</h3>
      <button className="entry-link" aria-current={path === scope} onClick={() => select(scope)}><Settings2 /><span>{skill ? "Skill" : "Agent"}</span></button>
      {sections.map(({ name, at, size, hint }) => size !== UNSET && (
        <button key={name} className="entry-link" aria-current={path === at} title={hint} onClick={() => select(at)}>
          <i className="bullet" /><span>{titleOf(name)}</span><FaultDot path={at} /><small>{size}</small>
        </button>
      ))}
      <div className="unset">
        {sections.map(({ name, at, size, hint }) => size === UNSET && (
          <button key={name} aria-current={path === at} title={hint} onClick={() => select(at)}>{titleOf(name)}</button>
        ))}
      </div>
      <NodeList title="Skills" nodes={nodes.filter((node) => node.kind === "skill")} current={scope} />
      <NodeList title={stages[0]?.kind === "step" ? "Steps" : "Stages"} nodes={stages} current={path} />
    </nav>
  );
}

function NodeList({ title, nodes, current }: { title: string; nodes: GraphNode[]; current: string }): ReactElement | null {
  if (nodes.length === 0) return null;
  return <><h3>{title}</h3>{nodes.map((node) => <NodeLink key={node.id} node={node} current={node.path === current} />)}</>;
}

const NodeLink = memo(
  function NodeLink({ node, current }: { node: GraphNode; current: boolean }): ReactElement {
    return (
      <button className={`entry-link ${node.layer && node.kind !== "digression" ? "indented" : ""}`} aria-current={current} onClick={() => select(node.path)}>
        <NodeIcon node={node} /><span>{node.name}</span><FaultDot path={node.path} />
      </button>
    );
  },
  (old, now) => old.current === now.current && JSON.stringify(old.node) === JSON.stringify(now.node),
);

function FaultDot({ path }: { path: string }): ReactElement | null {
  const worst = useAnalysis(({ check }) => check.diagnostics.find((fault) => within(fault.path, path))?.severity);
  return worst ? <i className={`dot ${worst}`} title={`Has ${worst}s`} /> : null;
}
