import { create } from "zustand";
import { ask } from "../api/client";
import { useAnalysis } from "../document/analysis";
import { link, type Schema } from "./schema";

const useSchema = create<{ root: Schema; definitions: Record<string, Schema> }>(() => ({ root: {}, definitions: {} }));

export async function loadSchema(): Promise<void> {
  const root = await ask<Schema>("/api/flows/schema");
  useSchema.setState({ root, definitions: link(root) });
}

/** The schema of the document's root, which differs for a bare flow or conversation. */
export function useRootSchema(): Schema {
  const definition = useAnalysis((analysis) => analysis.definition);
  return useSchema(({ root, definitions }) => definitions[definition ?? ""] ?? root);
}
