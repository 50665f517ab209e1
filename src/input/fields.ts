/** General kinds of value, and the fields that name them. `values.ts` builds Pigeon's own values from these. */

import type { ZodMiniType } from "zod/mini";
import { invalid, quote, within } from "../errors";
import { didYouMean } from "../lib/suggest";

/** How a value is written. Items of a `repeated` list may hold commas, so each has a flag of its own. */
export type Form =
  "text" | "clearable" | "id" | "textOrId" | "number" | "switch" | "list" | "repeated" | "ids" | "plan";

/** The one declaration of a value. It gives the command line a flag, and JSON and files a Zod schema. */
export interface Value<Out = unknown, In = unknown> {
  /** A value that only JSON can carry gives its schema here. */
  form: Form | ZodMiniType;
  placeholder?: string;
  options?: readonly string[];
  /** A text that may run to pages, so a command line can give it on stdin. */
  long?: true;
  /** Paths from the project's top. A surface on the caller's machine first works them out from those typed. */
  inProject?: true;
  /** Normalises a value or throws an error that names the cause. Its result is valid input again. */
  read(value: In): Out;
}

type List = string | number | readonly (string | number)[];

export const toggle: Value<boolean, boolean> = { form: "switch", read: Boolean };

export function isList({ form }: Value): boolean {
  return form === "list" || form === "repeated" || form === "ids";
}

/** People write 5 for "5", and the reverse. This gives what `value` expects. */
export function coerce(value: Value, given: unknown): unknown {
  if (value.form === "number")
    return typeof given === "string" && /^\s*-?\d+\s*$/.test(given) ? Number(given) : given;
  if (value.form === "plan") return given;
  return isList(value) && Array.isArray(given) ? given.map(numberAsText) : numberAsText(given);
}

export function integer(placeholder: string, min: number, max: number): Value<number, number> {
  const read = (value: number): number => {
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw invalid(`${quote(value)} is not a whole number from ${min} to ${max.toLocaleString("en")}.`);
  };
  return { form: "number", placeholder, read };
}

export function text<Out>(placeholder: string, read: (text: string) => Out): Value<Out, string> {
  return { form: "text", placeholder, read };
}

/** Text where a blank or null means "no value". */
export function clearable<Out>(
  placeholder: string,
  read: (text: string) => Out,
): Value<Out | null, string | null> {
  return { form: "clearable", placeholder, read: (value) => (value?.trim() ? read(value) : null) };
}

/** An array, or one comma-separated string. */
export function commaList<Out>(placeholder: string, read: (items: string[]) => Out[]): Value<Out[], List> {
  return { form: "list", placeholder, read: (value) => read(splitCommas(value)) };
}

export function long<V extends Value>(value: V): V {
  return { ...value, long: true };
}

export function choice<const T extends string>(options: readonly T[]): Value<T, string> {
  return { ...text(options.join("|"), (value) => pick(options, value)), options };
}

/** The option that `value` names, ignoring case and stray spaces. */
export function pick<T extends string>(options: readonly T[], value: string): T {
  if (options.includes(value as T)) return value as T;
  const wanted = value.trim().toLowerCase();
  const match = options.find((option) => option.toLowerCase() === wanted);
  if (match !== undefined) return match;
  throw invalid(`${quote(value)} is not valid.`, `${didYouMean(wanted, options)}Use: ${options.join(", ")}.`);
}

/** Non-blank text of at most `limit` characters. SQLite cannot store a lone surrogate, so none is kept. */
export function bounded(value: string, limit: number): string {
  if (!value.trim()) throw invalid("must not be blank.");
  if (value.length > limit && (value.length > 2 * limit || [...value].length > limit)) {
    throw invalid(`longer than the limit of ${limit.toLocaleString("en")} characters.`, "Shorten it.");
  }
  return value.toWellFormed();
}

/** Blank items are dropped. */
export function splitCommas(list: List): string[] {
  return String(list)
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

function numberAsText(given: unknown): unknown {
  return typeof given === "number" ? String(given) : given;
}

/** One named input of an operation or command. */
export interface Field<V extends Value = Value, Required extends boolean = boolean> {
  value: V;
  about: string;
  required: Required;
  /** Its name on the command line, where that is not simply its key. */
  flag?: string;
  /** What a blank value stands for, where it clears something. */
  blank?: string;
  /** What it is, for surfaces that fill it in or rename it: who acts, which task, a file to read, or a plan's files. */
  role?: "caller" | "task" | "source" | "files";
}

export type Fields = Record<string, Field>;

type Side<T extends Field, S> = S extends "in"
  ? Parameters<T["value"]["read"]>[0]
  : ReturnType<T["value"]["read"]>;
type Shape<F extends Fields, S> = {
  [K in keyof F as F[K]["required"] extends true ? K : never]: Side<F[K], S>;
} & { [K in keyof F as F[K]["required"] extends true ? never : K]?: Side<F[K], S> };

export type Input<F extends Fields> = Shape<F, "in">;
export type Parsed<F extends Fields> = Shape<F, "out">;

type Traits = Pick<Field, "flag" | "blank" | "role">;

export function required<V extends Value>(value: V, about: string, traits?: Traits): Field<V, true> {
  return { value, about, required: true, ...traits };
}

export function optional<V extends Value>(value: V, about: string, traits?: Traits): Field<V, false> {
  return { value, about, required: false, ...traits };
}

/** Reads input whose shape the compiler knows. `label` spells a key the way the caller wrote it. */
export function readFields<F extends Fields>(
  fields: F,
  input: Input<F>,
  label: (key: string) => string = String,
): Parsed<F> {
  const parsed: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(fields)) {
    const given = (input as Record<string, unknown>)[key];
    if (given !== undefined) parsed[key] = within(label(key), () => field.value.read(given));
    else if (field.required) throw invalid(`${label(key)} is missing.`, `${field.about}.`);
  }
  return parsed as Parsed<F>;
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function flagOf(fields: Fields, key: string): string {
  return fields[key]?.flag ?? kebabCase(key);
}

/** The same for `remoteURL`, `remote-url` and `remote_url`. */
export function plainKey(key: string): string {
  return key.replace(/[-_ ]/g, "").toLowerCase();
}
