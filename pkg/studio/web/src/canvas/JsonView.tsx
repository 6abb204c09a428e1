import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, type ViewUpdate } from "@codemirror/view";
import { useEffect, useRef, type ReactElement } from "react";
import { useAnalysis } from "../document/analysis";
import { editor } from "../document/store";
import { useView } from "../shell/view";
import { jsonText, plainText } from "../ui/CodeEditor";
import { difference, lineEnd, locate } from "./text";

const fromOutside = Annotation.define<boolean>();

/** The document's own text. It has no history of its own: undo is the editor's. */
export function JsonView(): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const view = new EditorView({ parent: parent.current ?? undefined, state: stateFor(editor.draft.text) });
    const stops = [
      editor.store.subscribe((state, old) => state.history.present.text !== old.history.present.text && follow(view)),
      useAnalysis.subscribe(() => underline(view)),
      useView.subscribe((now, old) => now.jump !== old.jump && reveal(view)),
    ];
    underline(view);
    reveal(view);
    return () => {
      stops.forEach((stop) => stop());
      view.destroy();
    };
  }, []);
  return <div className="code document" ref={parent} />;
}

function stateFor(text: string): EditorState {
  const keepLineEnds = lineEnd(text) === "\r\n" ? EditorState.lineSeparator.of("\r\n") : [];
  const extensions = [plainText("JSON"), jsonText, highlightActiveLine(), lintGutter(), keepLineEnds, EditorView.lineWrapping, EditorView.updateListener.of(typed)];
  return EditorState.create({ doc: text, extensions });
}

/** Keystrokes that wait behind a request. Until the last is in, the view is ahead of the document. */
let queued = 0;

function typed(update: ViewUpdate): void {
  if (update.transactions.some((transaction) => transaction.annotation(fromOutside))) return;
  if (update.docChanged) {
    queued++;
    void editor.change(() => {
      queued--;
      return { text: update.state.sliceDoc() };
    }, "text");
  } else if (update.selectionSet || update.focusChanged) {
    void editor.endRun();
  }
}

/** Takes an edit that was made elsewhere, touching only what differs so that the view stays put. */
function follow(view: EditorView): void {
  const { text } = editor.draft;
  if (queued > 0 || text === view.state.sliceDoc()) return;
  if (lineEnd(text) !== view.state.lineBreak) return view.setState(stateFor(text));
  const { from, to, insert } = difference(view.state.doc.toString(), view.state.toText(text).toString());
  view.dispatch({ changes: { from, to, insert: insert.replaceAll("\n", view.state.lineBreak) }, annotations: fromOutside.of(true) });
}

/** The server counts columns in code points. */
function offsetOf(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + Array.from(text).slice(0, Math.max(column - 1, 0)).join("").length;
}

function underline(view: EditorView): void {
  const { text, check } = useAnalysis.getState();
  if (text !== editor.draft.text) return;
  const marks = check.diagnostics.map(({ line, column, severity, message }) => {
    const from = offsetOf(view.state.doc, line, column);
    const token = /^("[^"\n]*"|\w+|.?)/.exec(view.state.doc.sliceString(from, from + 200));
    return { from, to: from + (token?.[0].length ?? 0), severity, message };
  });
  view.dispatch(setDiagnostics(view.state, marks));
}

function reveal(view: EditorView): void {
  const { selected, jump: { line, column = 1 } } = useView.getState();
  const anchor = line === undefined ? locate(view.state, selected) : offsetOf(view.state.doc, line, column);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  if (line !== undefined) view.focus();
}
