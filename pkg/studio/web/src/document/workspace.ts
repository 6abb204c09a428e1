// What is known of the file, and the keeping of a document that is not in it yet.
import { create } from "zustand";
import { ask } from "../api/client";
import type { Workspace } from "../api/types";
import { complain } from "../shell/notice";
import type { Draft } from "./editor";
import { isEdited, keep, onOtherTab, type Kept } from "./kept";
import { editor } from "./store";

const KEEP_MS = 1000;

/** Text is the file as it was last seen. Each reading has a base: the text that was read, or saved since. */
export const useWorkspace = create<Workspace & { bases: string[] }>(() => ({ text: "", examples: [], bases: [""] }));

export const baseName = (path: string | undefined): string => path?.split(/[/\\]/).at(-1) ?? "agent.json";

export const baseOf = ({ reading }: Draft): string => useWorkspace.getState().bases[reading] ?? "";

/** Notes that the file holds a draft's text. */
export const noteSaved = ({ text, reading }: Draft): void => useWorkspace.setState(({ bases }) => ({ text, bases: bases.with(reading, text) }));

export async function readDisk(): Promise<string> {
  const before = useWorkspace.getState();
  const { text } = await ask<Workspace>("workspace");
  if (useWorkspace.getState().bases !== before.bases) return text; // a save has overtaken it
  if (text === editor.draft.text && text !== baseOf(editor.draft)) noteSaved(editor.draft);
  else if (text !== useWorkspace.getState().text) useWorkspace.setState({ text });
  return text;
}

const work = (): Kept => ({ draft: editor.draft, base: baseOf(editor.draft) });

/** Storing is too slow for each keystroke, so it is done now and then, and as the page goes. */
export function keepRemembering(): void {
  const { file } = useWorkspace.getState();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [kept, shared] = [true, false];
  const remember = (): void => {
    clearTimeout(timer);
    timer = undefined;
    const took = keep(file, work());
    if (kept && !took) complain("The browser cannot keep this document, so a reload would lose any edit. Save or export it.");
    kept = took;
  };
  const flush = (): void => void (timer !== undefined && remember());
  editor.store.subscribe((state, old) => {
    if (state.history.present !== old.history.present) timer ??= setTimeout(remember, KEEP_MS);
  });
  useWorkspace.subscribe(({ bases }, old) => bases !== old.bases && remember());
  onOtherTab(file, () => (shared = true));
  addEventListener("pagehide", flush);
  addEventListener("beforeunload", (event) => {
    flush();
    if ((shared || !kept) && isEdited(work())) event.preventDefault();
  });
  remember();
}
