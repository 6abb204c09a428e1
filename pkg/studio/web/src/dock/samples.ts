// Values to be typed over, made from a user's own JSON Schema.
import type { ArgumentSchema } from "../api/types";
import type { Json } from "../json/value";

type Given = ArgumentSchema | null | undefined;

const BY_TYPE: Record<string, Json> = { integer: 1, number: 1, boolean: true, array: [], object: {} };

function sample(schema: Given, wanted: (name: string) => boolean): Json {
  const properties = Object.entries(schema?.properties ?? {}).filter(([name]) => wanted(name));
  return Object.fromEntries(properties.map(([name, property]) => [name, property?.default ?? property?.enum?.[0] ?? BY_TYPE[property?.type ?? ""] ?? name]));
}

export const sampleResult = (schema: Given): Json => sample(schema, () => true);

/** Leaves out what the schema marks as optional, since a made-up value there, such as a task's parent, gets the call refused. */
export const sampleArguments = (schema: Given): Json => sample(schema, (name) => !Array.isArray(schema?.required) || schema.required.includes(name));
