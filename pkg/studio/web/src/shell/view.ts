import { create } from "zustand";

export const TABS = ["Problems", "Tests", "Prove", "Step through", "Tasks", "Run", "Code", "Versions"] as const;
export type Tab = (typeof TABS)[number];

interface View {
  /** A JSON pointer. The sections, the canvas and the inspector each show what holds it. */
  selected: string;
  /** A new object for each jump, with the place in the text if that is known. */
  jump: { line?: number; column?: number };
  middle: "graph" | "json";
  tab: Tab;
  /** Counts the times that the canvas was asked to fit its nodes. */
  fits: number;
  documents: number;
}

export const useView = create<View>(() => ({ selected: "", jump: {}, middle: "graph", tab: "Problems", fits: 0, documents: 0 }));

export const select = (selected: string, jump: View["jump"] = {}): void => useView.setState({ selected, jump: { ...jump } });

export const showTab = (tab: Tab): void => useView.setState({ tab });

export const fitCanvas = (): void => useView.setState(({ fits }) => ({ fits: fits + 1 }));

export const showNewDocument = (brokenAt?: View["jump"]): void =>
  useView.setState(({ documents }) => ({ selected: "", documents: documents + 1, jump: brokenAt ?? {}, ...(brokenAt && { middle: "json" }) }));

/** For what belongs to one document, and must not be shown with the next. */
export const onNewDocument = (listener: () => void): void => void useView.subscribe((view, old) => view.documents !== old.documents && listener());
