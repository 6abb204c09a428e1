import { memo, type ReactElement } from "react";
import { useAnalysis } from "../document/analysis";
import type { Schema } from "../schema/schema";

const listId = (kind: string): string => `names-${kind}`;

export const suggestionsFor = (schema: Schema): string | undefined => schema["x-ref"] && listId(schema["x-ref"]);

/** One list for each kind of name. The spec's own scripts may name what its skills have. */
export const Suggestions = memo(function Suggestions({ scope }: { scope: string }): ReactElement {
  const names = useAnalysis((analysis) => analysis.names) ?? {};
  const scopes = scope === "" ? Object.values(names) : [names[scope] ?? {}];
  const kinds = new Set(scopes.flatMap(Object.keys));
  return (
    <>
      {[...kinds].map((kind) => (
        <datalist key={kind} id={listId(kind)}>
          {[...new Set(scopes.flatMap((byKind) => byKind[kind] ?? []))].map((name) => <option key={name} value={name} />)}
        </datalist>
      ))}
    </>
  );
});
