import * as z from "zod/mini";
import { invalid, quote } from "../lib/errors";
import { didYouMean } from "../lib/suggest";
import { expected, reading } from "./parse";

/** General kinds of value, as Zod schemas. `values.ts` builds Pigeon's own from them. */

/** Its result is always valid input again. */
export type Value<Out = unknown, In = unknown> = z.ZodMiniType<Out, In>;

/** How a value is written where there is only text, as on a command line. */
export interface Spelling {
  /** Items of a `repeated` list may hold commas, so each has a flag of its own. */
  form: "text" | "number" | "switch" | "list" | "repeated";
  placeholder: string;
}

const spellings = z.registry<Spelling>();
const string = z.string(expected("text"));
const stringOrNull = z.nullable(z.string(expected("text or null")));
export const strings = z.union([z.array(string), string], expected("text or a list of texts"));

export const toggle = spelled(z.boolean(expected("true or false")), "switch", "");

export function spelled<V extends Value>(value: V, form: Spelling["form"], placeholder: string): V {
  spellings.add(value as Value, { form, placeholder });
  return value;
}

/** Undefined for a value that only JSON can carry. */
export function spellingOf(value: Value): Spelling | undefined {
  return spellings.get(value);
}

/** People write 5 for "5" and the reverse, and one item for a list. This gives what `value` expects. */
export function coerce(value: Value, given: unknown): unknown {
  const form = spellingOf(value)?.form;
  if (form === "number")
    return typeof given === "string" && /^\s*-?\d+\s*$/.test(given) ? Number(given) : given;
  if (form === "text") return numberAsText(given);
  if (form !== "list" && form !== "repeated") return given;
  return Array.isArray(given) ? given.map(numberAsText) : numberAsText(given);
}

export function integer(placeholder: string, min: number, max: number): Value<number, number> {
  const range = {
    error: ({ input }: { input?: unknown }) =>
      `${quote(input)} is not a whole number from ${min} to ${max.toLocaleString("en")}.`,
  };
  return spelled(z.int(range).check(z.gte(min, range), z.lte(max, range)), "number", placeholder);
}

export function text<Out>(placeholder: string, read: (text: string) => Out): Value<Out, string> {
  return spelled(reading(string, read), "text", placeholder);
}

/** Text where a blank or null means "no value". */
export function clearable<Out>(
  placeholder: string,
  read: (text: string) => Out,
): Value<Out | null, string | null> {
  return spelled(
    reading(stringOrNull, (value) => (value?.trim() ? read(value) : null)),
    "text",
    placeholder,
  );
}

/** An array, or one comma-separated string. */
export function commaList<Out>(
  placeholder: string,
  read: (items: string[]) => Out[],
): Value<Out[], string | string[]> {
  return spelled(
    reading(strings, (value) => read(splitCommas(value))),
    "list",
    placeholder,
  );
}

export function choice<const T extends string>(options: readonly T[]): Value<T, string> {
  return text(options.join("|"), (value) => pick(options, value));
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
export function splitCommas(list: string | number | readonly (string | number)[]): string[] {
  return String(list)
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

function numberAsText(given: unknown): unknown {
  return typeof given === "number" ? String(given) : given;
}
