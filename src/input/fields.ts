import { invalid, within } from "../errors";

/** The JSON shape of a value. `schema.ts` gives each its Zod type, and the CLI its kind of flag. */
export type Form = "text" | "clearable" | "id" | "number" | "switch" | "list" | "ids" | "commits" | "object";

export interface ValueType<In = unknown, Out = unknown> {
  form: Form;
  placeholder: string;
  /** For a list whose items may hold commas: a command line repeats the flag instead. */
  repeats?: boolean;
  /** Normalises a value or throws an error that names the cause. Its result is valid input again. */
  read(value: In): Out;
}

export interface Field<In = unknown, Out = unknown, Required extends boolean = boolean> {
  type: ValueType<In, Out>;
  about: string;
  required: Required;
  /** Its name on the command line, where that is not simply its key. */
  flag?: string;
}

export type Fields = Record<string, Field>;

type Side<T, S> = T extends Field<infer In, infer Out> ? (S extends "in" ? In : Out) : never;
type Shape<F extends Fields, S> = {
  [K in keyof F as F[K]["required"] extends true ? K : never]: Side<F[K], S>;
} & { [K in keyof F as F[K]["required"] extends true ? never : K]?: Side<F[K], S> };

export type Input<F extends Fields> = Shape<F, "in">;
export type Parsed<F extends Fields> = Shape<F, "out">;

export function required<In, Out>(type: ValueType<In, Out>, about: string): Field<In, Out, true> {
  return { type, about, required: true };
}

export function optional<In, Out>(type: ValueType<In, Out>, about: string): Field<In, Out, false> {
  return { type, about, required: false };
}

/** `label` spells a key the way the caller wrote it. */
export function parseFields<F extends Fields>(
  fields: F,
  input: Input<F>,
  label: (key: string) => string = String,
): Parsed<F> {
  const parsed: Record<string, unknown> = {};
  for (const key in fields) {
    const field = fields[key] as Field;
    const value = (input as Record<string, unknown>)[key];
    if (value !== undefined) parsed[key] = within(label(key), () => field.type.read(value));
    else if (field.required) throw invalid(`${label(key)} is missing.`, `${field.about}.`);
  }
  return parsed as Parsed<F>;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function flagOf(fields: Fields, key: string): string {
  return fields[key]?.flag ?? kebabCase(key);
}
