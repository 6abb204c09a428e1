// The values that new fields start with.
import { child } from "../json/pointer";
import { isObject, type Json } from "../json/value";
import { fits, memberSchema, operandOf, shapeOf, variantOf, type Schema } from "./schema";

export function blank(schema: Schema): Json {
  if (schema.default !== undefined) return schema.default;
  switch (shapeOf(schema)) {
    case "union":
      // A variant that has something to fill in comes first, so a new gate starts shut and not as "always".
      return blank(schema.oneOf?.find((variant) => !variant.enum) ?? schema.oneOf?.[0] ?? {});
    case "enum":
      return schema.enum?.[0] ?? null;
    case "string":
      return "";
    case "number":
      return 0;
    case "boolean":
      return true;
    case "list":
      return Array.from({ length: schema.minItems ?? 0 }, (_, index) => blank(memberSchema(schema, String(index))));
    case "record":
      return Object.fromEntries((schema.required ?? []).map((name) => [name, blank(memberSchema(schema, name))]));
    case "map":
    case "json":
      return {};
  }
}

const isSameKind = (a: Schema, b: Schema): boolean =>
  shapeOf(a) === shapeOf(b) && a["x-ref"] === b["x-ref"] && a.oneOf === b.oneOf && a.minItems === b.minItems &&
  memberSchema(a, "0").oneOf === memberSchema(b, "0").oneOf;

/** Turns a union's value into another variant, keeping as much of it as that can hold. */
export function switchVariant(union: Schema, value: Json, to: Schema): Json {
  const from = variantOf(union, value) ?? {};
  const [operand, oldOperand, name] = [operandOf(to), operandOf(from), to.title ?? ""];
  if (operand) {
    if (oldOperand && isSameKind(operand, oldOperand)) return { [name]: child(value, from.title ?? "") ?? null };
    if (operand.oneOf === union.oneOf) return { [name]: value };
    if (memberSchema(operand, "0").oneOf === union.oneOf && !operand.minItems) return { [name]: [value] };
    return blank(to);
  }
  const fresh = blank(to);
  const [first] = (isObject(fresh) ? to : from).required ?? [];
  if (typeof value === "string" && !from.enum && isObject(fresh) && first) return { ...fresh, [first]: value };
  if (shapeOf(to) === "string" && first) return child(value, first) ?? fresh;
  if (!isObject(value) || !isObject(fresh)) return fresh;
  return { ...fresh, ...Object.fromEntries(Object.entries(value).filter(([key, member]) => fits(memberSchema(to, key), member))) };
}
