import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, foldGutter, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { json } from "@codemirror/lang-json";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useRef, type ReactElement } from "react";

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent-text)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warn)" },
]);

export const plainText = (label: string): Extension => [
  lineNumbers(),
  keymap.of([...defaultKeymap, ...searchKeymap]),
  EditorView.contentAttributes.of({ "aria-label": label }),
];

export const jsonText: Extension = [json(), syntaxHighlighting(colours), bracketMatching(), indentOnInput(), foldGutter()];

export function CodeViewer({ path, text }: { path: string; text: string }): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const extensions = [plainText(path), EditorState.readOnly.of(true), path.endsWith(".json") ? jsonText : []];
    const view = new EditorView({ parent: parent.current ?? undefined, doc: text, extensions });
    return () => view.destroy();
  }, [path, text]);
  return <div className="code" ref={parent} />;
}
