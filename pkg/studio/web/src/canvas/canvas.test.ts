import { json } from "@codemirror/lang-json";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { graphIn, outlineOf, place } from "./layout";
import { difference, lineEnd, locate } from "./text";

const stage = (id, more = {}) => ({ id, name: id, kind: "stage", path: `/${id}`, ...more });
const chain = (...ids) => outlineOf({ nodes: ids.map((id) => stage(id)), edges: ids.slice(1).map((to, at) => ({ from: ids[at], to, kind: "dependency" })) });

test("a chain runs downwards, whatever its stages are named", () => {
  const tops = [...place(chain("__proto__", "constructor", "c"), {}).positions.values()].map(({ y }) => y);
  expect(tops[0]).toBeLessThan(tops[1]);
  expect(tops[1]).toBeLessThan(tops[2]);
});

test("dragged nodes stay, and a new one goes below them", () => {
  const { positions } = place(chain("a", "b"), { a: { x: 5, y: 900 }, gone: { x: 0, y: 5000 } });
  expect([...positions]).toEqual([["a", { x: 5, y: 900 }], ["b", { x: 5, y: 992 }]]);
});

test("a skill is one card from outside, and its stages from inside", () => {
  const graph = { nodes: [stage("s", { kind: "skill", skill: "s" }), stage("s/a", { skill: "s" })], edges: [{ from: "s", to: "s/a" }] };
  expect(graphIn(graph, undefined)).toEqual({ nodes: [graph.nodes[0]], edges: [] });
  expect(graphIn(graph, "s")).toEqual({ nodes: [graph.nodes[1]], edges: [] });
});

test("the text view replaces only what differs, and knows Windows line ends", () => {
  expect(difference("aXa", "aYYa")).toEqual({ from: 1, to: 2, insert: "YY" });
  expect(difference("aa", "aaa")).toEqual({ from: 2, to: 2, insert: "a" });
  expect(["a\r\nb", "a\r\nb\n", "a"].map(lineEnd)).toEqual(["\r\n", "\n", "\n"]);
});

test("a pointer is found in the text, or else what holds it", () => {
  const doc = '{"a": 1, "b/c": [7, {"d": 8}]}';
  const state = EditorState.create({ doc, extensions: json() });
  expect(["/b~1c/0", "/b~1c/1/d", "/b~1c/1/e"].map((pointer) => doc[locate(state, pointer)])).toEqual(["7", "8", "{"]);
});
