import { innermost } from "../json/pointer";

/** The part of the inspector that is nearest to a pointer. */
export function fieldAt(pointer: string): HTMLElement | undefined {
  const fields = [...document.querySelectorAll<HTMLElement>(".inspector [data-path]")];
  return innermost(fields.map((element) => ({ element, path: element.dataset.path ?? "" })), pointer)?.element;
}

/** Puts the cursor in a field that is about to be drawn. */
export function focusField(pointer: string): void {
  requestAnimationFrame(() => fieldAt(pointer)?.querySelector<HTMLElement>("input, textarea, select")?.focus());
}
