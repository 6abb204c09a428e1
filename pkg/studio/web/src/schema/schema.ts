// Reads the format's JSON Schema, which is all that the forms know of the format.
import { child, split } from "../json/pointer";
import { compact, isNumber, isObject, type Json } from "../json/value";

export interface Schema {
  title?: string;
  description?: string;
  type?: string | string[];
  enum?: Json[];
  default?: Json;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema | Schema[];
  minItems?: number;
  maxItems?: number;
  oneOf?: Schema[];
  "x-ref"?: string;
  "x-alias-of"?: string;
}

interface Written extends Schema {
  $ref?: string;
  allOf?: Written[];
  anyOf?: Written[];
  definitions?: Record<string, Written>;
}

/** Replaces each reference by its target, in place, so that the schema becomes a graph with cycles. */
export function link(root: Written): Record<string, Schema> {
  const definitions = root.definitions ?? {};
  const visit = (schema: Written | boolean | undefined): void => {
    if (typeof schema !== "object") return;
    const reference = (schema.allOf?.[0] ?? schema.anyOf?.[0] ?? schema).$ref;
    if (reference) Object.assign(schema, { ...definitions[split(reference).at(-1) ?? ""], ...schema });
    else [...Object.values(schema.properties ?? {}), ...(schema.oneOf ?? []), ...[schema.items].flat(), schema.additionalProperties].forEach(visit);
  };
  [root, ...Object.values(definitions)].forEach(visit);
  return definitions;
}

export type Shape = "union" | "enum" | "string" | "number" | "boolean" | "list" | "record" | "map" | "json";

const SHAPES: Record<string, Shape> = { string: "string", number: "number", integer: "number", boolean: "boolean", array: "list", object: "map" };

export function shapeOf(schema: Schema): Shape {
  if (schema.oneOf) return "union";
  if (schema.enum) return "enum";
  if (schema.properties) return "record";
  return SHAPES[[schema.type].flat()[0] ?? ""] ?? "json";
}

export const isScalar = (schema: Schema): boolean => ["enum", "string", "number", "boolean"].includes(shapeOf(schema));

/** The members that hold more than one setting, and so get a section each. */
export const sectionsOf = (schema: Schema): string[] =>
  Object.entries(schema.properties ?? {}).flatMap(([name, member]) => (isScalar(member) ? [] : [name]));

/** Whether the control for a schema can show a value. What it cannot is edited as JSON. */
export function fits(schema: Schema, value: Json): boolean {
  switch (shapeOf(schema)) {
    case "union":
      return variantOf(schema, value) !== undefined;
    case "enum":
      return value !== null && (schema.enum ?? []).some((option) => compact(option) === compact(value));
    case "string":
      return typeof value === "string";
    case "number":
      return isNumber(value);
    case "boolean":
      return typeof value === "boolean";
    case "list":
      return Array.isArray(value);
    case "record":
    case "map":
      return isObject(value);
    case "json":
      return false;
  }
}

/** The member whose one possible value tells this variant from the others, if there is one. */
export const tagOf = (variant: Schema): string | undefined => variant.required?.find((name) => variant.properties?.[name]?.enum?.length === 1);

/** The only member of a variant that is written as {"title": operand}. */
export const operandOf = (variant: Schema): Schema | undefined =>
  variant.title === undefined || tagOf(variant) !== undefined ? undefined : variant.properties?.[variant.title];

export function variantOf(union: Schema, value: Json): Schema | undefined {
  return union.oneOf?.find((variant) => {
    if (!fits(variant, value)) return false;
    if (!isObject(value) || !variant.properties) return true;
    const tag = tagOf(variant);
    if (tag !== undefined) return value[tag] === variant.properties[tag]?.enum?.[0];
    return !operandOf(variant) || Object.keys(value).join() === variant.title;
  });
}

const ANYTHING: Schema = {};

export function memberSchema(schema: Schema, token: string): Schema {
  if (schema.items) return (Array.isArray(schema.items) ? schema.items[Number(token)] : schema.items) ?? ANYTHING;
  if (schema.properties && Object.hasOwn(schema.properties, token)) return schema.properties[token] ?? ANYTHING;
  return typeof schema.additionalProperties === "object" ? schema.additionalProperties : ANYTHING;
}

export function schemaAt(root: Schema, document: Json | undefined, pointer: string): Schema {
  let [schema, value] = [root, document];
  for (const token of split(pointer)) {
    schema = memberSchema(variantOf(schema, value ?? null) ?? schema, token);
    value = child(value, token);
  }
  return schema;
}
