import * as z from "zod/mini";
import { isRecord, withoutUndefined } from "../lib/collections";
import { invalid, quote } from "../lib/errors";
import type { Naming } from "./parse";
import { parse } from "./parse";
import type { Value } from "./types";

/** One named input of an operation or command. */
export interface Field<V extends Value = Value, Required extends boolean = boolean> {
  value: V;
  about: string;
  required: Required;
  /** Its name on the command line, where that is not simply its key. */
  flag?: string;
  /** What it is, for surfaces that fill it in or rename it: who acts, which task, or leave to move another's claim. */
  role?: "caller" | "task" | "takeOver";
}

export type Fields = Record<string, Field>;

type Side<T extends Field, S> = S extends "in" ? z.input<T["value"]> : z.output<T["value"]>;
type Shape<F extends Fields, S> = {
  [K in keyof F as F[K]["required"] extends true ? K : never]: Side<F[K], S>;
} & { [K in keyof F as F[K]["required"] extends true ? never : K]?: Side<F[K], S> };

export type Input<F extends Fields> = Shape<F, "in">;
export type Parsed<F extends Fields> = Shape<F, "out">;

type Traits = Pick<Field, "flag" | "role">;

const schemas = new WeakMap<Fields, Value>();

export function required<V extends Value>(value: V, about: string, traits?: Traits): Field<V, true> {
  return { value, about, required: true, ...traits };
}

export function optional<V extends Value>(value: V, about: string, traits?: Traits): Field<V, false> {
  return { value, about, required: false, ...traits };
}

/** The strict Zod object that holds these fields. */
export function schemaOf(fields: Fields): Value {
  let schema = schemas.get(fields);
  if (!schema) {
    const shape = Object.entries(fields).map(([key, { value, required }]) => [
      key,
      required ? value : z.optional(value),
    ]);
    schema = z.strictObject(Object.fromEntries(shape));
    schemas.set(fields, schema);
  }
  return schema;
}

/** `label` spells a key the way the caller wrote it. An undefined value counts as left out. */
export function parseFields<F extends Fields>(fields: F, input: unknown, label?: Naming["label"]): Parsed<F> {
  if (!isRecord(input)) throw invalid(`Expected an object, got ${quote(input)}.`);
  const naming = { label, known: Object.keys(fields), advice: (key: string) => `${fields[key]?.about}.` };
  return parse(schemaOf(fields), withoutUndefined(input), naming) as Parsed<F>;
}

/** The part of `input` that belongs to these fields. */
export function inputFor<F extends Fields>(fields: F, input: Parsed<F>): Parsed<F> {
  return Object.fromEntries(Object.entries(input).filter(([key]) => key in fields)) as Parsed<F>;
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function flagOf(fields: Fields, key: string): string {
  return fields[key]?.flag ?? kebabCase(key);
}
