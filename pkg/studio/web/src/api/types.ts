// The JSON of the Go packages, as far as the editor reads it.
import type { Op } from "../json/patch";
import type { Json, JsonObject } from "../json/value";

export type Severity = "error" | "warning";
export type Decisions = Record<string, string>;

export interface Diagnostic {
  severity: Severity;
  rule: string;
  path: string;
  line: number;
  column: number;
  message: string;
  fix?: { description: string; patch: Op[]; review?: boolean };
}

export interface Question {
  id: string;
  ask: string;
  why: string;
  kind: "text" | "choice";
  options: { value: string; label: string; needs_value?: boolean }[];
  default?: string;
  blocking: boolean;
}

export interface GraphNode {
  id: string;
  kind: "stage" | "step" | "digression" | "skill";
  name: string;
  path: string;
  skill?: string;
  layer?: string;
  instruction?: string;
  verbatim?: string;
  slots?: string[];
  tools?: string[];
  deny?: string[];
  commit?: { tool: string; when: { text: string } };
  gate?: { text: string };
  done?: { text: string };
  join?: string;
  terminal?: boolean;
  resume?: string;
}

export type EdgeKind = "transition" | "dependency" | "escalation" | "entry";

export interface GraphEdge {
  from: string;
  to: string;
  kind: EdgeKind;
  label?: string;
  path: string;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export interface Analysis {
  check: { valid: boolean; diagnostics: Diagnostic[] };
  plan?: { ready: boolean; blocking: number; questions: Question[] };
  definition?: string;
  graph?: Graph;
  names?: Record<string, Record<string, string[]>>;
  renamable?: string[];
  extractors?: { skill?: string; name: string; schema: ArgumentSchema }[];
}

export interface Edited {
  text: string;
  decisions?: Decisions;
  select?: string;
  losses?: { path: string; message: string }[];
}

export interface Workspace {
  file?: string;
  text: string;
  store?: string;
  examples: { name: string; description: string }[];
}

export interface Truth {
  desc: string;
  holds: boolean;
  children?: Truth[];
}

export interface Status {
  active: string[];
  done: string[];
  allowed_tools: string[];
  blocked_tools: Record<string, string>;
  missing_requirements: string[];
  active_progress?: Record<string, Truth>;
  complete: boolean;
  terminated: boolean;
  overlay_path: string[];
  phase?: string;
}

export interface ArgumentSchema {
  type?: string;
  default?: Json;
  enum?: Json[];
  required?: string[];
  properties?: Record<string, ArgumentSchema | null>;
}

export interface ToolInfo {
  name: string;
  parameters?: ArgumentSchema | null;
}

export interface SkillInfo {
  key: { name: string };
  description: string;
  input_schema: ArgumentSchema;
  tools: ToolInfo[];
}

export interface Task {
  id: string;
  skill: { name: string };
  revision: number;
  status: string;
  flow: Status | null;
  output: Json;
}

export interface Operation {
  id: string;
  owner: { task: string };
  tool: string;
  args: Json;
  status: string;
  result: Json;
  error: string | null;
}

export interface Overview {
  foreground: string | null;
  skills: SkillInfo[];
  tasks: Task[];
  operations: Operation[];
}

/** Where a script or a call stands: it has a Status or, with skills, an Overview. */
export type Standing = Partial<Status & Overview>;

export type Guards = Record<"tools" | "steps" | "digressions", Record<string, Truth>>;

export interface Snapshot extends Standing {
  guards?: Guards;
  index: number;
  event: string;
  failures?: string[];
  effects?: { kind: string; text?: string }[];
  service_effects?: { effect: Record<string, string> }[];
  state?: JsonObject;
}

export interface CaseResult {
  kind: string;
  name: string;
  passed: boolean;
  failures: { index: number; event: string; message: string }[];
}

export interface Trace {
  result: CaseResult;
  skill?: string;
  snapshots: Snapshot[];
}

export interface CallEvent extends Standing {
  type: string;
  text?: string;
  name?: string;
  args?: Json;
  ok?: boolean;
  result?: Json;
  error?: string;
  reason?: string;
  message?: string;
  operation?: string;
  model?: string;
  tools?: ToolInfo[];
  current?: boolean;
}
