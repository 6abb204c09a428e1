// Where the document comes from and goes to.
import { create } from "zustand";
import { ask } from "../api/client";
import type { Edited, Workspace } from "../api/types";
import { announce, complain } from "../shell/notice";
import { showNewDocument } from "../shell/view";
import { analyze, useAnalysis } from "./analysis";
import { draftOf } from "./editor";
import { keep, recall, resume } from "./kept";
import { editor } from "./store";

const KEEP_MS = 1000;
const EMPTY = '{\n  "name": "my-agent"\n}\n';

/** Here text is the file as it was last read or saved. */
export const useWorkspace = create<Workspace>(() => ({ text: "", examples: [] }));

export const baseName = (path: string | undefined): string => path?.split(/[/\\]/).at(-1) ?? "agent.json";

export async function openWorkspace(): Promise<void> {
  const workspace = await ask<Workspace>("workspace");
  const { draft, base } = resume(recall(workspace.file), { base: workspace.text, draft: draftOf(workspace.text || EMPTY) });
  useWorkspace.setState({ ...workspace, text: base });
  await editor.reset(draft);
  await analyze();
  keepRemembering();
  if (base !== workspace.text) announce(`${baseName(workspace.file)} has changed on disk. These are your unsaved edits of the earlier text.`, [], { label: "Load the file", run: reloadFile });
}

/** Storing is too slow for each keystroke, so it is done now and then, and as the page goes. */
function keepRemembering(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const flush = (): void => {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    remember();
  };
  editor.store.subscribe((state, old) => {
    if (state.history.present !== old.history.present) timer ??= setTimeout(flush, KEEP_MS);
  });
  addEventListener("pagehide", flush);
  useWorkspace.subscribe(remember);
}

function remember(): void {
  const { file, text: base } = useWorkspace.getState();
  try {
    keep(file, { draft: editor.draft, base });
  } catch {
    complain("The browser has no room for this document, so a reload would lose it. Save or export it.");
  }
}

/** Replaces the document, as one step that can be undone. */
export async function replaceDocument(read: () => Promise<string>): Promise<void> {
  if (!(await editor.change(async () => draftOf(await read())))) return;
  useAnalysis.setState({ graph: { nodes: [], edges: [] } });
  await analyze();
  showNewDocument();
}

export const newDocument = (): Promise<void> => replaceDocument(() => Promise.resolve(EMPTY));

export const openExample = (name: string): Promise<void> => replaceDocument(async () => (await ask<Edited>("example", { name })).text);

export const reloadFile = (): Promise<void> =>
  replaceDocument(async () => {
    const { text } = await ask<Workspace>("workspace");
    useWorkspace.setState({ text });
    return text || EMPTY;
  });

// Unlike File.text, a FileReader follows a byte-order mark.
export const importFile = (file: File): Promise<void> =>
  replaceDocument(
    () =>
      new Promise((resolve, reject) => {
        const reader = new FileReader();
        reader.onload = () => resolve(reader.result as string);
        reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
        reader.readAsText(file);
      }),
  );

/** Saving waits its turn behind the edits, so that it has the last keystroke. */
export const saveFile = (): Promise<boolean> =>
  editor.change(async ({ text }) => {
    await ask("save", { text, base: useWorkspace.getState().text });
    useWorkspace.setState({ text });
    return {};
  });

export const exportFile = (): void => download(baseName(useWorkspace.getState().file), new Blob([editor.draft.text]));

export function download(name: string, contents: Blob): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(contents), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}
