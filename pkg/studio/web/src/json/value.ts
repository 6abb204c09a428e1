import { LosslessNumber, parse as parseLossless, stringify } from "lossless-json";

/** A number that JavaScript would round or respell is a LosslessNumber, which keeps its text. */
export type Json = null | boolean | number | LosslessNumber | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

const survives = (number: string): boolean => String(Number(number)) === number;

const readNumber = (text: string): number | LosslessNumber => (survives(text) ? Number(text) : new LosslessNumber(text));

/** Finds every number, and some things in strings that look like one. */
const NUMBER = /(?:^|[[:,])\s*(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)/g;

/** The browser's own parser is many times faster, and will do unless a number needs keeping. */
export function parse(text: string): Json {
  for (const [, number = ""] of text.matchAll(NUMBER)) {
    if (!survives(number)) return parseLossless(text, null, readNumber) as Json;
  }
  return JSON.parse(text) as Json;
}

export function tryParse(text: string): Json | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

export const compact = (value: unknown): string => stringify(value) ?? "";

/** Prints a value on one line if it is short. */
export function pretty(value: unknown): string {
  const line = compact(value);
  return line.length <= 40 ? line : (stringify(value, null, 2) ?? "");
}

export const isNumber = (value: Json | undefined): value is number | LosslessNumber =>
  typeof value === "number" || value instanceof LosslessNumber;

export const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);
