// The script that Step through shows.
import { create } from "zustand";
import { ask } from "../api/client";
import type { Trace } from "../api/types";
import { editor } from "../document/store";
import type { Json } from "../json/value";
import { complain } from "../shell/notice";
import { onNewDocument, showTab } from "../shell/view";

/** One of the spec's own cases, by its name and number, or a script from elsewhere. */
export type Source = { case: number; name: string } | { script: Json };

export const useReplay = create<{ replay?: { text: string; source: Source; trace: Trace }; at: number }>(() => ({ at: 0 }));
onNewDocument(() => useReplay.setState({ replay: undefined }));

/** Opens at the first failure, or at the end of a counterexample, since that is what one came to see. */
export async function stepThrough(source: Source): Promise<void> {
  const text = await editor.finishedText();
  try {
    const trace = await ask<Trace>("trace", { text, ...source });
    const failing = trace.snapshots.findIndex((snapshot) => snapshot.failures);
    useReplay.setState({ replay: { text, source, trace }, at: "script" in source ? trace.snapshots.length - 1 : Math.max(failing, 0) });
    showTab("Step through");
  } catch (error) {
    complain(error);
  }
}
