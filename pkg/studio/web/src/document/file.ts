// Where the document comes from and goes to.
import { ask } from "../api/client";
import type { Edited, Workspace } from "../api/types";
import { tryParse } from "../json/value";
import { announce, complain } from "../shell/notice";
import { showNewDocument } from "../shell/view";
import { analyze, forgetGraph, useAnalysis } from "./analysis";
import { draftOf, type Draft } from "./editor";
import { EMPTY, recall, resume } from "./kept";
import { editor } from "./store";
import { baseName, baseOf, keepRemembering, noteSaved, readDisk, useWorkspace } from "./workspace";

/** The text that was opened last, which can be had again. */
let opened = EMPTY;

export async function openWorkspace(): Promise<void> {
  const workspace = await ask<Workspace>("workspace");
  const { draft, base } = resume(recall(workspace.file), { base: workspace.text, draft: draftOf(workspace.text || EMPTY) });
  useWorkspace.setState({ ...workspace, bases: [base] });
  await editor.reset({ ...draft, reading: 0 });
  await present();
  keepRemembering();
  addEventListener("focus", catchUp);
  if (base !== workspace.text) announce(`${baseName(workspace.file)} has changed on disk. These are your unsaved edits of the earlier text.`);
}

/** While the user was in another window, the file may have changed, or the server come back. */
function catchUp(): void {
  if (useAnalysis.getState().failure !== undefined) void analyze();
  void editor.finishedText().then(readDisk).catch(() => undefined); // saving says what is wrong
}

/** Shows a document that has just arrived: as text, at the fault, if it is not JSON. */
async function present(): Promise<void> {
  editor.store.setState({ value: tryParse(editor.draft.text) });
  forgetGraph();
  await analyze();
  const { plan, check } = useAnalysis.getState();
  showNewDocument(plan ? undefined : check.diagnostics[0]);
}

/** Replaces the document, as one step that can be undone, and says what that puts at risk. */
async function replace(read: (old: Draft) => Promise<Partial<Draft>>): Promise<void> {
  let edited = false;
  const replaced = await editor.change(async (old) => {
    const next = await read(old);
    edited = ![opened, baseOf(old), next.text].includes(old.text);
    return next;
  });
  if (!replaced) return;
  opened = editor.draft.text;
  const { file, text: onDisk } = useWorkspace.getState();
  const risks = [
    ...(edited ? ["Undo brings back your unsaved edits, until the page is reloaded."] : []),
    ...(onDisk !== "" && onDisk !== opened ? [`Save would replace ${baseName(file)} with this document.`] : []),
  ];
  if (risks.length > 0) announce(risks.join("\n"));
  await present();
}

export const replaceDocument = (read: () => Promise<Edited>): Promise<void> =>
  replace(async () => {
    const { text, decisions = {} } = await read();
    return { text, decisions, positions: {} };
  });

export const newDocument = (): Promise<void> => replaceDocument(() => Promise.resolve({ text: EMPTY }));

export const openExample = (name: string): Promise<void> => replaceDocument(() => ask("example", { name }));

/** It is still the same agent, so its cards and decisions stay. */
export const reloadFile = (): Promise<void> =>
  replace(async (old) => {
    const text = await readDisk();
    const { bases } = useWorkspace.getState();
    if (text === baseOf(old)) return { text: text || EMPTY };
    useWorkspace.setState({ bases: [...bases, text] });
    return { text: text || EMPTY, reading: bases.length };
  });

// Unlike File.text, a FileReader follows a byte-order mark.
const readText = (file: File): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsText(file);
  });

export const importFile = (file: File): Promise<void> => replaceDocument(async () => ask("import", { text: await readText(file) }));

/** Saving waits its turn behind the edits, so that it has the last keystroke. */
export async function saveFile(): Promise<void> {
  const saved = await editor.change(async (draft) => {
    await ask("save", { text: draft.text, base: baseOf(draft) });
    noteSaved(draft);
    return {};
  });
  if (!saved) catchUp();
}

export const exportFile = (): void => downloadOf(baseName(useWorkspace.getState().file), (text) => new Blob([text]));

/** Hands the user a file that is made of the document. */
export function downloadOf(name: string, make: (text: string) => Blob | Promise<Blob>): void {
  editor.finishedText().then(make).then((contents) => {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(contents), download: name });
    link.click();
    URL.revokeObjectURL(link.href);
  }, complain);
}
