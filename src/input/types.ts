import { invalid, quote } from "../errors";
import { didYouMean } from "../suggest";
import type { ValueType } from "./fields";

/** General value types. `values.ts` builds Pigeon's own from them. */

export const toggle: ValueType<boolean, boolean> = { form: "switch", placeholder: "", read: Boolean };

export function integer(placeholder: string, min: number, max: number): ValueType<number, number> {
  const read = (value: number): number => {
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw invalid(`${quote(value)} is not a whole number from ${min} to ${max.toLocaleString("en")}.`);
  };
  return { form: "number", placeholder, read };
}

export function text<Out>(placeholder: string, read: (text: string) => Out): ValueType<string, Out> {
  return { form: "text", placeholder, read };
}

/** Text where a blank or null means "no value". */
export function clearable<Out>(
  placeholder: string,
  read: (text: string) => Out,
): ValueType<string | null, Out | null> {
  return { form: "clearable", placeholder, read: (value) => (value?.trim() ? read(value) : null) };
}

/** An array, or one comma-separated string. Blank items are dropped. */
export function commaList<Out>(
  placeholder: string,
  read: (items: string[]) => Out[],
): ValueType<string | readonly (string | number)[], Out[]> {
  return { form: "list", placeholder, read: (value) => read(splitCommas([value].flat())) };
}

export function choice<const T extends string>(options: readonly T[]): ValueType<string, T> {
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

function splitCommas(values: readonly (string | number)[]): string[] {
  return values
    .join(",")
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}
