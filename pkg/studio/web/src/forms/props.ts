import { editor } from "../document/store";
import type { Json } from "../json/value";
import type { Schema } from "../schema/schema";

export interface FieldProps<T extends Json = Json> {
  schema: Schema;
  value: T;
  path: string;
  label: string;
}

export const replace = (path: string, value: Json): void => void editor.patch([{ op: "replace", path, value }]);
export const add = (path: string, value: Json): Promise<boolean> => editor.patch([{ op: "add", path, value }]);
export const remove = (path: string): void => void editor.patch([{ op: "remove", path }]);
export const move = (from: string, path: string): Promise<boolean> => editor.patch([{ op: "move", from, path }]);

/** Replaces a value as part of a run of keystrokes. */
export const type = (path: string, value: Json): void => void editor.patch([{ op: "replace", path, value }], path);

export function titleOf(name: string): string {
  const words = name.replaceAll("_", " ").replace(/\b(id|mcp|http|url|vad|pii|ttl)\b/g, (initials) => initials.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
