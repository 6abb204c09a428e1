// The document outlives the page in the browser's storage.
import type { Draft } from "./editor";

export interface Kept {
  draft: Draft;
  /** The file's text when it was last read or saved. */
  base: string;
}

/** What stands in for a file that does not exist yet. */
export const EMPTY = '{\n  "name": "my-agent"\n}\n';

export const isEdited = ({ draft, base }: Kept): boolean => draft.text !== (base || EMPTY);

const keyFor = (file: string | undefined): string => `adk-studio:${file ?? ""}`;

/** A tab gets its own document back, and a new tab the one edited last. */
export function recall(file: string | undefined): Kept | undefined {
  try {
    const stored = sessionStorage.getItem(keyFor(file)) ?? localStorage.getItem(keyFor(file));
    return stored === null ? undefined : (JSON.parse(stored) as Kept);
  } catch {
    return undefined; // storage is switched off, which keep reports
  }
}

/** Returns whether the browser took it. */
export function keep(file: string | undefined, kept: Kept): boolean {
  const stored = JSON.stringify(kept);
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(keyFor(file), stored);
    return true;
  } catch {
    return false;
  }
}

/** Tabs on one file share one lasting place, so each must learn that there is another. */
export function onOtherTab(file: string | undefined, listener: () => void): void {
  const channel = new BroadcastChannel(keyFor(file));
  channel.onmessage = ({ data }) => {
    if (data === "opened") channel.postMessage("open too");
    listener();
  };
  channel.postMessage("opened");
}

/** Unsaved work wins over the file, and keeps its base, so that saving it notices a change on disk. */
export function resume(kept: Kept | undefined, onDisk: Kept): Kept {
  if (!kept) return onDisk;
  const unsaved = isEdited(kept) && kept.draft.text !== onDisk.base;
  return unsaved ? kept : { base: onDisk.base, draft: { ...kept.draft, text: onDisk.draft.text } };
}
