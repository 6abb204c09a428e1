import { isObject, type Json } from "./value";

export const join = (pointer: string, token: string | number): string =>
  `${pointer}/${String(token).replaceAll("~", "~0").replaceAll("/", "~1")}`;

export const split = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));

export const within = (pointer: string, outer: string): boolean => `${pointer}/`.startsWith(`${outer}/`);

export function child(value: Json | undefined, token: string): Json | undefined {
  if (Array.isArray(value)) return value[Number(token)];
  return isObject(value) && Object.hasOwn(value, token) ? value[token] : undefined;
}

export const find = (root: Json | undefined, pointer: string): Json | undefined => split(pointer).reduce(child, root);

/** Returns the item whose path is the longest that holds the pointer. Of equals, it takes the last. */
export function innermost<T extends { path: string }>(items: Iterable<T>, pointer: string): T | undefined {
  let best: T | undefined;
  for (const item of items) {
    if (within(pointer, item.path) && item.path.length >= (best?.path.length ?? 0)) best = item;
  }
  return best;
}
