import { expect, test } from "vitest";
import { preview } from "./patch";
import { find, innermost, join, split } from "./pointer";
import { compact, isObject, parse } from "./value";

test("numbers keep their digits and their spelling", () => {
  for (const number of ["12345678901234567890", "4.0", "1e999", "-0", "0.1", "7"]) {
    for (const text of [number, `[${number}]`, `[1,${number}]`, `{"a":${number}}`]) expect(compact(parse(text.replace(number, `\n ${number}`)))).toBe(text);
  }
  expect(isObject(parse("4.0"))).toBe(false);
});

test("pointers escape, and find only what a value holds itself", () => {
  expect(split(join("/a", "b/~1"))).toEqual(["a", "b/~1"]);
  expect(find({ "a/b": [5] }, "/a~1b/0")).toBe(5);
  expect(find({}, "/constructor")).toBeUndefined();
});

test("the innermost holder of a pointer goes by whole tokens", () => {
  const items = [{ path: "/s" }, { path: "/s/1" }];
  expect([innermost(items, "/s/1/id"), innermost(items, "/s/10"), innermost(items, "/t")]).toEqual([items[1], items[0], undefined]);
});

test("a preview shares what it does not change, and changes nothing in place", () => {
  const old = { list: [{ a: 1 }, { b: 2 }] };
  const next = preview(old, [{ op: "replace", path: "/list/0/a", value: 3 }, { op: "replace", path: "/gone/a", value: 3 }]);
  expect([next, old.list[0]]).toEqual([{ list: [{ a: 3 }, { b: 2 }] }, { a: 1 }]);
  expect(find(next, "/list/1")).toBe(old.list[1]);
});
