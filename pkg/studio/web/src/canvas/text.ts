import { ensureSyntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { split } from "../json/pointer";
import { tryParse } from "../json/value";

const PARSE_MS = 500;

/** Where the value at a pointer begins or, if there is none, the nearest one around it. */
export function locate(state: EditorState, pointer: string): number {
  let node = ensureSyntaxTree(state, state.doc.length, PARSE_MS)?.topNode.firstChild;
  for (const token of split(pointer)) {
    const member = node?.getChildren("Property").find(({ firstChild: name }) => tryParse(state.sliceDoc(name?.from, name?.to)) === token);
    const element = node?.name === "Array" ? (node.getChildren(",")[Number(token) - 1] ?? node.firstChild)?.nextSibling : undefined;
    const next = member?.lastChild ?? element;
    if (!next) break;
    node = next;
  }
  return node?.from ?? 0;
}

/** The line end that a text keeps to. One that mixes them is edited with plain ones. */
export const lineEnd = (text: string): string => (text.includes("\r\n") && !/(^|[^\r])\n/.test(text) ? "\r\n" : "\n");

/** The one replacement that turns a text into another. */
export function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}
