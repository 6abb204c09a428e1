import { createStore, type StoreApi } from "zustand/vanilla";
import type { Decisions } from "../api/types";
import { preview, type Op } from "../json/patch";
import { compact, tryParse, type Json } from "../json/value";
import { begin, record, redo, undo, type History } from "./history";

export interface Point {
  x: number;
  y: number;
}

/** All that undo restores. The text is the document: forms and the graph are views of it. */
export interface Draft {
  text: string;
  decisions: Decisions;
  positions: Record<string, Point>;
  /** Which reading of the file it descends from. Undo can go back to before the latest. */
  reading: number;
}

export interface EditorState {
  history: History<Draft>;
  /** What the forms show. While the text is broken, it is the last value that parsed. */
  value: Json | undefined;
  broken: boolean;
}

type Step = (history: History<Draft>) => History<Draft> | Promise<History<Draft>>;
type Change = (draft: Draft) => Partial<Draft> | Promise<Partial<Draft>>;

export const draftOf = (text: string): Draft => ({ text, decisions: {}, positions: {}, reading: 0 });

/** Applies edits one at a time, each to the text that the one before it left. */
export class Editor {
  readonly store: StoreApi<EditorState> = createStore<EditorState>(() => ({ history: begin(draftOf("")), value: undefined, broken: false }));
  private queue: Promise<unknown> = Promise.resolve();
  private pending = 0;
  /** The text that the forms' value was read from, unless a preview has changed it since. */
  private parsed: string | undefined;
  /** The last patch in the queue, while it can still take more keystrokes. */
  private open: { run: string; patch: Op[]; done: Promise<boolean> } | undefined;

  constructor(
    private readonly applyPatch: (text: string, patch: Op[]) => Promise<string>,
    private readonly onError: (error: unknown) => void,
  ) {}

  get draft(): Draft {
    return this.store.getState().history.present;
  }

  reset = (draft: Draft): Promise<boolean> => this.enqueue(() => begin(draft));
  undo = (): Promise<boolean> => this.enqueue(undo);
  redo = (): Promise<boolean> => this.enqueue(redo);
  endRun = (): Promise<boolean> => this.enqueue((history) => ({ ...history, run: undefined }));

  /** The text once the edits under way have ended, as whatever leaves the editor needs the last keystroke. */
  finishedText = (): Promise<string> => this.queue.then(() => this.draft.text);

  /** Makes one step of undo, or joins the last if that had the same run. Resolves to whether it succeeded. */
  change(change: Change, run?: string): Promise<boolean> {
    return this.enqueue(async (history) => {
      const old = history.present;
      const next = { ...old, ...(await change(old)) };
      const same = next.text === old.text && compact({ ...next, text: "" }) === compact({ ...old, text: "" });
      return same ? history : record(history, next, run);
    });
  }

  patch(patch: Op[], run?: string): Promise<boolean> {
    this.parsed = undefined;
    this.store.setState(({ value }) => ({ value: value === undefined ? value : preview(value, patch) }));
    if (this.open && this.open.run === run) {
      this.open.patch.push(...patch);
      return this.open.done;
    }
    const batch = [...patch];
    const done = this.change(async ({ text }) => {
      if (this.open?.patch === batch) this.open = undefined;
      return { text: await this.applyPatch(text, batch) };
    }, run);
    if (run !== undefined) this.open = { run, patch: batch, done };
    return done;
  }

  private enqueue(step: Step): Promise<boolean> {
    this.pending++;
    this.open = undefined;
    const done = this.queue.then(async () => {
      try {
        this.store.setState({ history: await step(this.store.getState().history) });
        return true;
      } catch (error) {
        this.onError(error);
        return false;
      } finally {
        if (--this.pending === 0) this.readText();
      }
    });
    this.queue = done;
    return done;
  }

  private readText(): void {
    if (this.parsed === this.draft.text) return;
    this.parsed = this.draft.text;
    const value = tryParse(this.parsed);
    this.store.setState(value === undefined ? { broken: true } : { value, broken: false });
  }
}
