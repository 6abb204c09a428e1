import { exportFile, saveFile } from "../document/file";
import { editor } from "../document/store";
import { useWorkspace } from "../document/workspace";

/** Text that is not in the document, such as a message being typed, keeps the browser's own undo. */
const OWN_UNDO = ".dock :is(input:not([type=range]), textarea), .cm-search input, [data-own-undo]";

export function onShortcut(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  const target = event.target as HTMLElement;
  if (key === "s") {
    if (target.matches("[data-own-undo]")) target.blur(); // finishes a name
    if (useWorkspace.getState().file) void saveFile();
    else exportFile();
  } else if ((key === "z" || key === "y") && !target.matches(OWN_UNDO)) {
    void (key === "y" || event.shiftKey ? editor.redo() : editor.undo());
  } else {
    return;
  }
  event.preventDefault();
}
