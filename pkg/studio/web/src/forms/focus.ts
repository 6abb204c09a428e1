import { analyze } from "../document/analysis";
import { innermost } from "../json/pointer";

const CONTROLS = "input, textarea, select";

/** The part of the inspector that is nearest to a pointer. */
export function fieldAt(pointer: string): HTMLElement | undefined {
  const fields = [...document.querySelectorAll<HTMLElement>(".inspector [data-path]")];
  return innermost(fields.map((element) => ({ element, path: element.dataset.path ?? "" })), pointer)?.element;
}

/** Puts the cursor in a new field, unless the user has gone elsewhere. Which control a name gets is known only from the analysis. */
export async function focusField(pointer: string): Promise<void> {
  await analyze();
  requestAnimationFrame(() => {
    if (document.activeElement?.matches(`${CONTROLS}, .cm-content`)) return;
    (fieldAt(pointer) ?? document.querySelector(".inspector"))?.querySelector<HTMLElement>(CONTROLS)?.focus();
  });
}
