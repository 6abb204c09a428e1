import { create } from "zustand";
import { ask, messageOf } from "../api/client";
import type { Analysis, Graph } from "../api/types";
import { editor, useEditor } from "./store";

const PAUSE_MS = 250;
const NO_NAMES = { names: undefined, renamable: undefined, extractors: undefined };

interface Analyzed extends Analysis {
  /** The text that was analyzed. Graph and names are those of the last text that loaded. */
  text: string;
  graph: Graph;
  loads: boolean;
  /** Why the present text could not be analyzed. */
  failure?: string;
}

export const useAnalysis = create<Analyzed>(() => ({
  text: "",
  check: { valid: false, diagnostics: [] },
  graph: { nodes: [], edges: [] },
  loads: true,
}));

let timer: ReturnType<typeof setTimeout> | undefined;

export async function analyze(): Promise<void> {
  clearTimeout(timer);
  const { text, decisions } = editor.draft;
  try {
    const found = await ask<Analysis>("analyze", { text, decisions });
    if (text !== editor.draft.text || decisions !== editor.draft.decisions) return;
    const loads = found.graph !== undefined;
    useAnalysis.setState({ plan: undefined, definition: undefined, failure: undefined, ...(loads && NO_NAMES), ...found, text, loads });
  } catch (error) {
    if (text === editor.draft.text) useAnalysis.setState({ failure: messageOf(error) });
  }
}

export const forgetGraph = (): void => useAnalysis.setState({ graph: { nodes: [], edges: [] }, ...NO_NAMES });

/** Whether the verdicts are about the text as it stands. */
export function useChecked(): boolean {
  const checked = useAnalysis((analysis) => analysis.text);
  return useEditor(({ history }) => history.present.text === checked);
}

/** The server makes no plan for text that is not JSON, and is stricter than the browser, as about a repeated key. */
export function useBroken(): boolean {
  const refused = useAnalysis(({ plan }) => plan === undefined);
  return useEditor((state) => state.broken) || refused;
}

editor.store.subscribe(({ history }, { history: old }) => {
  if (history.present.text === old.present.text && history.present.decisions === old.present.decisions) return;
  clearTimeout(timer);
  timer = setTimeout(() => void analyze(), history.run === undefined ? 10 : PAUSE_MS);
});
