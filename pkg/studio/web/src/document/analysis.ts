import { create } from "zustand";
import { ask } from "../api/client";
import type { Analysis, Graph } from "../api/types";
import { complain } from "../shell/notice";
import { editor } from "./store";

const PAUSE_MS = 250;

interface Analyzed extends Analysis {
  /** The text that was analyzed. Graph and names are those of the last text that loaded. */
  text: string;
  graph: Graph;
  loads: boolean;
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
    useAnalysis.setState({ plan: undefined, definition: undefined, ...found, text, loads: found.graph !== undefined });
  } catch (error) {
    complain(error);
  }
}

editor.store.subscribe(({ history }, { history: old }) => {
  if (history.present.text === old.present.text && history.present.decisions === old.present.decisions) return;
  clearTimeout(timer);
  timer = setTimeout(() => void analyze(), history.run === undefined ? 10 : PAUSE_MS);
});
