import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, foldGutter, HighlightStyle, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { json } from "@codemirror/lang-json";
import { go } from "@codemirror/legacy-modes/mode/go";
import { python } from "@codemirror/legacy-modes/mode/python";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useRef, type ReactElement } from "react";

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.keyword], color: "var(--accent-text)" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warn)" },
]);

export const plainText = (label: string): Extension => [
  lineNumbers(),
  syntaxHighlighting(colours),
  keymap.of([...defaultKeymap, ...searchKeymap]),
  EditorView.contentAttributes.of({ "aria-label": label }),
];

export const jsonText: Extension = [json(), bracketMatching(), indentOnInput(), foldGutter()];

const BY_EXTENSION: Record<string, Extension> = {
  json: jsonText,
  go: StreamLanguage.define(go),
  py: StreamLanguage.define(python),
  rs: StreamLanguage.define(rust),
};

export function CodeViewer({ path, text }: { path: string; text: string }): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const extensions = [plainText(path), EditorState.readOnly.of(true), BY_EXTENSION[path.split(".").at(-1) ?? ""] ?? []];
    const view = new EditorView({ parent: parent.current ?? undefined, doc: text, extensions });
    return () => view.destroy();
  }, [path, text]);
  return <div className="code" ref={parent} />;
}
