import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "../json/value";
import { blank, switchVariant } from "./blank";
import { fits, link, memberSchema, schemaAt, sectionsOf, shapeOf, variantOf } from "./schema";

const repository = new URL("../../../../../", import.meta.url);
const read = (path) => parse(readFileSync(new URL(path, repository), "utf8"));
const root = read("docs/agent.schema.json");
const definitions = link(root);
const variant = (union, title) => definitions[union].oneOf.find((option) => option.title === title);

test("every member of a spec is a setting or a section", () => {
  expect(sectionsOf(root)).toEqual(expect.arrayContaining(["tools", "state", "flow", "conversation", "skills", "$adk"]));
  expect(sectionsOf(root)).not.toContain("greeting");
});

test("a field keeps its own description, and gains the shape that it refers to", () => {
  const done = schemaAt(root, {}, "/conversation/stages/0/done");
  expect([shapeOf(done), done.description]).toEqual(["union", expect.stringContaining("Completes the stage")]);
  expect(schemaAt(root, { flow: { steps: [{ done: { not: { called_ok: "" } } }] } }, "/flow/steps/0/done/not/called_ok")["x-ref"]).toBe("tool");
});

test("the blank of each variant is recognized as that variant", () => {
  for (const union of Object.values(definitions).filter((definition) => definition.oneOf)) {
    for (const option of union.oneOf) expect(variantOf(union, blank(option))).toBe(option);
  }
});

test("a new gate is shut", () => {
  expect(blank(definitions.Commit)).toEqual({ tool: "", when: { is_true: "" } });
});

const yes = { is_true: "yes" };

test.each([
  [yes, "is_set", { is_set: "yes" }],
  [yes, "called_ok", { called_ok: "" }],
  [yes, "not", { not: yes }],
  [yes, "all", { all: [yes] }],
  [{ all: [yes, yes] }, "any", { any: [yes, yes] }],
  [{ captured: ["a"] }, "all", { all: [{ captured: ["a"] }] }],
  [yes, "eq", { eq: ["", {}] }],
  [yes, "always", "always"],
])("the guard %j, switched to %s", (guard, title, want) => {
  expect(switchVariant(definitions.Guard, guard, variant("Guard", title))).toEqual(want);
});

test("an edge keeps its step in either form, and a tagged record what both kinds have", () => {
  const [short, long] = definitions.Edge.oneOf;
  expect(switchVariant(definitions.Edge, "a", long)).toEqual({ step: "a" });
  expect(switchVariant(definitions.Edge, { step: "a", when: yes }, short)).toBe("a");
  expect(switchVariant(definitions.Command, { action: "invoke", task: "t", tool: "x" }, variant("Command", "cancel"))).toEqual({ action: "cancel", task: "t" });
});

/** The places in a value that have a shape, but would be edited as raw JSON. */
function misfits(schema, value, path) {
  if (shapeOf(schema) === "json" || value === null) return [];
  if (!fits(schema, value)) return [path];
  const chosen = variantOf(schema, value) ?? schema;
  return typeof value === "object" ? Object.entries(value).flatMap(([key, member]) => misfits(memberSchema(chosen, key), member, `${path}/${key}`)) : [];
}

test.each(readdirSync(new URL("examples", repository)).filter((name) => name.endsWith(".json")))("every field of %s has a control", (name) => {
  expect(misfits(root, read(`examples/${name}`), "")).toEqual([]);
});
