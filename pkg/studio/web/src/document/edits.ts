// Edits whose meaning only the server knows.
import { ask } from "../api/client";
import type { EdgeKind, Edited } from "../api/types";
import type { Op } from "../json/patch";
import { innermost } from "../json/pointer";
import { announce } from "../shell/notice";
import { select } from "../shell/view";
import { analyze, useAnalysis } from "./analysis";
import { editor } from "./store";

export type GraphEdit =
  | { action: "add"; kind: "stage" | "digression"; path: string }
  | { action: "connect"; kind: EdgeKind; from: string; to: string }
  | { action: "remove"; nodes?: string[]; edges?: string[] }
  | { action: "wrap" };

export async function editGraph(edit: GraphEdit): Promise<void> {
  let made: string | undefined;
  await editor.change(async ({ text }) => {
    const edited = await ask<Edited>("edit", { text, edit });
    made = edited.select;
    return { text: edited.text };
  });
  if (made === undefined) return;
  await analyze();
  select(made);
}

/** Renames a stage, tool, phase or skill with its uses. A node stays where it was put. */
export function rename(path: string, old: string, name: string): Promise<boolean> {
  const node = innermost(useAnalysis.getState().graph.nodes, path);
  return editor.change(async ({ text, positions }) => {
    const edited = await ask<Edited>("edit", { text, edit: { action: "rename", path, name } });
    const place = node?.name === old && Object.hasOwn(positions, node.id) && positions[node.id];
    const moved = place ? { [node.id.slice(0, node.id.length - old.length) + name]: place } : {};
    return { text: edited.text, positions: { ...positions, ...moved } };
  });
}

/** A fix fits only the text that was checked, so a second click does nothing. */
export function applyFix(patch: Op[]): Promise<boolean> {
  const checked = useAnalysis.getState().text;
  return editor.change(({ text }) => (text === checked ? ask<Edited>("patch", { text, patch }) : {}));
}

export function answerQuestion(id: string, choice: string, value?: string): Promise<boolean> {
  return editor.change(({ text, decisions }) => ask<Edited>("answer", { text, decisions, answer: { id, choice, value } }));
}

/** Converts at once if nothing is lost, and otherwise asks first. */
export function toConversation(): Promise<boolean> {
  return editor.change(async (draft) => {
    const { text, losses } = await ask<Edited>("conversation", { text: draft.text });
    if (!losses) return { text };
    const run = (): Promise<boolean> => editor.change((now) => {
      if (now.text !== draft.text) throw new Error("The document has changed since. Convert it again.");
      return { text };
    });
    announce("A conversation would behave differently:", losses.map((loss) => loss.message), { label: "Convert anyway", run });
    return {};
  });
}
