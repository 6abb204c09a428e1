import { useStore } from "zustand";
import { ask } from "../api/client";
import type { Edited } from "../api/types";
import { complain } from "../shell/notice";
import { Editor, type EditorState } from "./editor";

export const editor = new Editor(async (text, patch) => (await ask<Edited>("patch", { text, patch })).text, complain);

export const useEditor = <T>(select: (state: EditorState) => T): T => useStore(editor.store, select);

export const useText = (): string => useEditor((state) => state.history.present.text);
