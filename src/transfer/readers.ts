import { invalid, PigeonError, quote } from "../errors";
import { isRecord } from "../input/fields";

/** Checks and normalises one untyped value from a file. */
export type Reader<T> = (value: unknown) => T;

export type Shape = Record<string, Reader<unknown>>;
export type Read<S extends Shape> = { [K in keyof S]?: ReturnType<S[K]> };

const STORED_TIME = /^[12]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const ANY_TIME =
  /^([12]\d{3})[-/]?(\d\d)[-/]?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?)?$/i;

export function textAs<T>(read: (text: string) => T): Reader<T> {
  return (value) => {
    if (typeof value === "string" || typeof value === "number") return read(String(value));
    throw invalid(`expected text, got ${quote(value)}.`);
  };
}

export const anyText = textAs((text) => text.toWellFormed());

export function listOf<T>(read: Reader<T>): Reader<T[]> {
  return (value) => (Array.isArray(value) ? value : [value]).map(read);
}

export function wholeNumber(value: unknown): number {
  const number = typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  if (typeof number === "number" && Number.isInteger(number) && number >= 0 && number < 2 ** 40)
    return number;
  throw invalid(`expected a whole number, got ${quote(value)}.`);
}

/** Any year-first spelling; with no zone it is UTC. Others are refused, since 01/02/2026 can be read two ways. */
export function time(value: unknown): string {
  if (typeof value === "string" && STORED_TIME.test(value)) return value;
  const match = typeof value === "string" ? ANY_TIME.exec(value.trim()) : null;
  if (match) {
    const [
      ,
      year,
      month,
      day,
      hour = "00",
      minute = "00",
      second = "00",
      fraction = "",
      zoneHour,
      zoneMinute = "00",
    ] = match;
    const local = `${year}-${month}-${day}T${hour}:${minute}:${second}.${fraction.padEnd(3, "0").slice(0, 3)}`;
    if (!zoneHour && STORED_TIME.test(`${local}Z`)) return `${local}Z`;
    const instant = new Date(local + (zoneHour ? `${zoneHour}:${zoneMinute}` : "Z"));
    // A date such as 30 February would roll over.
    if (new Date(`${local}Z`).toJSON() === `${local}Z` && /^[12]/.test(instant.toJSON()))
      return instant.toJSON();
  }
  throw invalid(`${quote(value)} is not a time.`, "Write it as in 2026-01-31T09:30:00Z.");
}

/**
 * A reader for one kind of record. Null and blank count as absent, and a key may be spelled in any case.
 * `onUnknown` hears of every other key that has a value.
 */
export function recordOf<S extends Shape>(shape: S, onUnknown?: (key: string) => void): Reader<Read<S>> {
  const plain = (key: string): string => key.replace(/[-_ ]/g, "").toLowerCase();
  const exact = new Map(Object.entries(shape).map(([key, read]) => [key, { key, read }]));
  const loose = new Map(Array.from(exact, ([key, field]) => [plain(key), field]));
  return (value) => {
    if (!isRecord(value)) throw invalid(`expected an object, got ${quote(value)}.`);
    const record: Record<string, unknown> = {};
    for (const written in value) {
      const given = value[written];
      if (given === null || given === "") continue;
      const field = exact.get(written) ?? loose.get(plain(written));
      try {
        if (field) record[field.key] = field.read(given);
        else if (!Array.isArray(given) || given.length > 0) onUnknown?.(written);
      } catch (error) {
        throw error instanceof PigeonError
          ? invalid(`${written}: ${error.message}`, error.hint ?? undefined)
          : error;
      }
    }
    return record as Read<S>;
  };
}

export function needed<T>(value: T | undefined, key: string, hint?: string): T {
  if (value !== undefined) return value;
  throw invalid(`${key} is missing.`, hint);
}

export function ignored(): undefined {
  return undefined;
}
