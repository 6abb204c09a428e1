import { expect, test } from "vitest";
import { preview, type Op } from "../json/patch";
import { compact, parse } from "../json/value";
import { draftOf, Editor } from "./editor";
import { MAX_STEPS } from "./history";
import { EMPTY, resume } from "./kept";

/** An editor whose server answers after a moment, and refuses every path under /refused. */
async function open(text = '{"a":"","b":""}') {
  const requests: Op[][] = [];
  const errors: unknown[] = [];
  const editor = new Editor(async (old, patch) => {
    requests.push(patch);
    await new Promise((resolve) => setTimeout(resolve));
    if (patch.some((op) => op.path === "/refused")) throw new Error("refused");
    return compact(preview(parse(old), patch));
  }, (error) => errors.push(error));
  await editor.reset(draftOf(text));
  const type = (path: string, value: string) => editor.patch([{ op: "replace", path, value }], path);
  return { editor, type, requests, errors, state: editor.store.getState };
}

test("a form shows a keystroke before the server has answered", async () => {
  const { editor, type, state } = await open();
  const done = type("/a", "x");
  expect([state().value, editor.draft.text]).toEqual([{ a: "x", b: "" }, '{"a":"","b":""}']);
  await done;
  expect(editor.draft.text).toBe('{"a":"x","b":""}');
});

test("an answer to an earlier keystroke does not take back a later one", async () => {
  const { type, state, requests } = await open();
  const first = type("/a", "x");
  await Promise.resolve();
  void type("/a", "xy");
  const last = type("/a", "xyz");
  await first;
  expect(state().value).toEqual({ a: "xyz", b: "" });
  await last;
  expect(requests.map((patch) => patch.length)).toEqual([1, 2]);
});

test("a run of keystrokes in one field is one step, until the field is left", async () => {
  const { editor, type } = await open();
  await type("/a", "x");
  await type("/a", "xy");
  await editor.endRun();
  await type("/a", "xyz");
  await type("/b", "1");
  const undone = [];
  for (let step = 0; step < 4; step++) {
    await editor.undo();
    undone.push(editor.draft.text);
  }
  expect(undone).toEqual(['{"a":"xyz","b":""}', '{"a":"xy","b":""}', '{"a":"","b":""}', '{"a":"","b":""}']);
  await editor.redo();
  expect(editor.draft.text).toBe('{"a":"xy","b":""}');
});

test("undo waits for the edits before it, and a new edit ends redo", async () => {
  const { editor, type, state } = await open();
  void type("/a", "x");
  void editor.undo();
  await type("/a", "y");
  await editor.redo();
  expect([editor.draft.text, state().history.past.length]).toEqual(['{"a":"y","b":""}', 1]);
});

test("a refused patch is reported, and its preview is taken back", async () => {
  const { type, state, errors } = await open('{"refused":"old"}');
  expect(await type("/refused", "new")).toBe(false);
  expect([state().value, state().history.past, errors.length]).toEqual([{ refused: "old" }, [], 1]);
});

test("broken text is kept, and the forms keep the last value", async () => {
  const { editor, state } = await open('{"a":1}');
  await editor.change(() => ({ text: '{"a":1,' }));
  expect([editor.draft.text, state().broken, state().value]).toEqual(['{"a":1,', true, { a: 1 }]);
  await editor.undo();
  expect(state().broken).toBe(false);
});

test("moves and decisions are undone too, and a change of nothing is no step", async () => {
  const { editor, state } = await open();
  await editor.change(() => ({ positions: { a: { x: 1, y: 2 } } }));
  await editor.change(() => ({ decisions: { greeting: "wait" } }));
  await editor.change(() => ({ decisions: { greeting: "wait" } }));
  await editor.undo();
  expect([editor.draft.decisions, editor.draft.positions, state().history.past.length]).toEqual([{}, { a: { x: 1, y: 2 } }, 1]);
});

test("the finished text has the keystrokes that were under way", async () => {
  const { editor, type } = await open();
  void type("/a", "x");
  expect(await editor.finishedText()).toBe('{"a":"x","b":""}');
});

test("an untouched new agent gives way to a file that has been made since", () => {
  expect(resume({ draft: draftOf(EMPTY), base: "" }, { draft: draftOf("new"), base: "new" }).draft.text).toBe("new");
});

test("history is bounded", async () => {
  const { editor, state } = await open("0");
  for (let n = 1; n <= MAX_STEPS + 5; n++) await editor.change(() => ({ text: String(n) }));
  expect(state().history.past.map((draft) => draft.text).at(0)).toBe("5");
});

test.each([
  ["nothing unsaved: the file's new text", "old", "new", ["new", "new"]],
  ["unsaved edits: they stay, on their own base", "edited", "new", ["edited", "old"]],
  ["edits that the file now has too", "edited", "edited", ["edited", "edited"]],
])("after a reload with %s", (_, edited, onDisk, want) => {
  const { draft, base } = resume({ draft: draftOf(edited), base: "old" }, { draft: draftOf(onDisk), base: onDisk });
  expect([draft.text, base]).toEqual(want);
});
