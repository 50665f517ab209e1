import type * as z from "zod/mini";
import { invalid, quote, within } from "../errors";
import { didYouMean } from "../suggest";

/** A kind of value. Its parsed form is valid input again, so a surface may check it early. */
export interface ValueType<In = unknown, Out = unknown> {
  /** How a command line spells it: one word, digits, a bare flag, or a flag that may repeat. */
  form: "text" | "number" | "switch" | "list";
  placeholder: string;
  /** Built on first use: constructing every schema up front would dominate start-up. */
  schema: () => z.ZodMiniType<Out, In>;
}

export interface Field<In = unknown, Out = unknown, Required extends boolean = boolean> {
  type: ValueType<In, Out>;
  about: string;
  required: Required;
}

export type Fields = Record<string, Field>;

type Side<T, S> = T extends Field<infer In, infer Out> ? (S extends "in" ? In : Out) : never;
type Shape<F extends Fields, S> = {
  [K in keyof F as F[K]["required"] extends true ? K : never]: Side<F[K], S>;
} & { [K in keyof F as F[K]["required"] extends true ? never : K]?: Side<F[K], S> };

export type Input<F extends Fields> = Shape<F, "in">;
export type Parsed<F extends Fields> = Shape<F, "out">;

export function valueType<In, Out>(
  form: ValueType["form"],
  placeholder: string,
  build: () => z.ZodMiniType<Out, In>,
): ValueType<In, Out> {
  let schema: z.ZodMiniType<Out, In> | undefined;
  return { form, placeholder, schema: () => (schema ??= build()) };
}

export function required<In, Out>(type: ValueType<In, Out>, about: string): Field<In, Out, true> {
  return { type, about, required: true };
}

export function optional<In, Out>(type: ValueType<In, Out>, about: string): Field<In, Out, false> {
  return { type, about, required: false };
}

const EXPECTED = { text: "text", number: "a whole number", switch: "true or false", list: "a list" };

export function parseValue<Out>(type: ValueType<unknown, Out>, value: unknown): Out {
  const result = type.schema().safeParse(value);
  if (result.success) return result.data;
  throw invalid(`expected ${EXPECTED[type.form]}, got ${quote(value)}.`);
}

/** Strict: an unknown key is an error. `label` spells a key the way the caller wrote it. */
export function parseFields<F extends Fields>(
  fields: F,
  input: unknown,
  label: (key: string) => string = String,
): Parsed<F> {
  if (!isRecord(input)) throw invalid(`Expected an object, got ${quote(input)}.`);
  const parsed: Record<string, unknown> = {};
  for (const key in input) {
    if (input[key] === undefined) continue;
    const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
    if (!field) {
      const known = Object.keys(fields);
      throw invalid(`Unknown field ${quote(key)}.`, `${didYouMean(key, known)}Fields: ${known.join(", ")}.`);
    }
    parsed[key] = within(label(key), () => parseValue(field.type, input[key]));
  }
  for (const key in fields) {
    const field = fields[key];
    if (field?.required && !(key in parsed)) throw invalid(`${label(key)} is missing.`, `${field.about}.`);
  }
  return parsed as Parsed<F>;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
