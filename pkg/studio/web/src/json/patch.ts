import { child, split } from "./pointer";
import { isObject, type Json } from "./value";

export type Op =
  | { op: "add" | "replace" | "test"; path: string; value: Json }
  | { op: "remove"; path: string }
  | { op: "move" | "copy"; from: string; path: string };

/**
 * Shows a form what the server is about to make of a patch, so that typing never waits.
 * Only a new value needs that, so the other operations are left to the server.
 */
export function preview(root: Json, patch: Op[]): Json {
  return patch.reduce((value, op) => (op.op === "replace" ? replaced(value, split(op.path), op.value) : value), root);
}

function replaced(parent: Json, [token, ...rest]: string[], value: Json): Json {
  if (token === undefined) return value;
  const old = child(parent, token);
  if (old === undefined) return parent;
  const next = replaced(old, rest, value);
  if (Array.isArray(parent)) return parent.with(Number(token), next);
  return isObject(parent) ? { ...parent, [token]: next } : parent;
}
