// What the selected pointer means for each part of the window.
import type { GraphNode } from "../api/types";
import { useAnalysis } from "../document/analysis";
import { useEditor } from "../document/store";
import { find, innermost, join, split, within } from "../json/pointer";
import { schemaAt, sectionsOf, type Schema } from "../schema/schema";
import { useRootSchema } from "../schema/store";
import { useView } from "./view";

/** The skill that holds the selection, if any. */
export function useSkill(): GraphNode | undefined {
  const selected = useView((view) => view.selected);
  return useAnalysis(({ graph }) => graph.nodes.find((node) => node.kind === "skill" && within(selected, node.path)));
}

export interface Subject {
  /** The pointer of the spec or the skill, and the schema of its members. */
  scope: string;
  scopeSchema: Schema;
  skill?: GraphNode;
  /** With neither a node nor a section, the subject is the scope's own settings. */
  node?: GraphNode;
  section?: string;
  path: string;
}

export function useSubject(): Subject {
  const selected = useView((view) => view.selected);
  const skill = useSkill();
  const held = useAnalysis(({ graph }) => innermost(graph.nodes, selected));
  const exists = useEditor(({ value }) => held !== undefined && find(value, held.path) !== undefined);
  const root = useRootSchema();
  const scope = skill?.path ?? "";
  const scopeSchema = useEditor(({ value }) => schemaAt(root, value, scope));
  if (held && exists && held.kind !== "skill") return { scope, scopeSchema, skill, node: held, path: held.path };
  const section = sectionsOf(scopeSchema).find((name) => name === split(selected.slice(scope.length))[0]);
  return { scope, scopeSchema, skill, section, path: section === undefined ? scope : join(scope, section) };
}
