import { invalid, quote } from "../errors";
import { text } from "./fields";

const STORED_TIME = /^[12]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const ANY_TIME =
  /^([12]\d{3})[-/]?(\d\d)[-/]?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?)?$/i;

export const time = text("time", readTime);

/** Any year-first spelling; with no zone it is UTC. Others are refused, since 01/02/2026 can be read two ways. */
function readTime(value: string): string {
  if (STORED_TIME.test(value)) return value;
  const match = ANY_TIME.exec(value.trim());
  if (match) {
    const [year, month, day, hour = "00", minute = "00", second = "00", fraction = ""] = match.slice(1);
    const [zoneHour, zoneMinute = "00"] = match.slice(8);
    const local = `${year}-${month}-${day}T${hour}:${minute}:${second}.${fraction.padEnd(3, "0").slice(0, 3)}`;
    if (!zoneHour && STORED_TIME.test(`${local}Z`)) return `${local}Z`;
    const instant = new Date(local + (zoneHour ? `${zoneHour}:${zoneMinute}` : "Z"));
    // A date such as 30 February would roll over.
    if (new Date(`${local}Z`).toJSON() === `${local}Z` && /^[12]/.test(instant.toJSON()))
      return instant.toJSON();
  }
  throw invalid(`${quote(value)} is not a time.`, "Write it as in 2026-01-31T09:30:00.000Z.");
}

const UNIT_MS: Record<string, number> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
};
const PART =
  /(\d{1,6}(?:\.\d+)?) ?(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) ?/g;

/** Such as 30m, 4h or 1h30m. A bare number is refused, since its unit would be a guess. */
export const duration = text("duration", (value) => {
  const written = value.trim().toLowerCase();
  if (written === "0") return "0s";
  if (isDuration(written)) return written;
  throw invalid(`${quote(value)} is not a duration.`, "Give a number and a unit, such as 30m, 4h or 2d.");
});

/** The time that lies a duration before `now`. */
export function timeBefore(now: string, length: string): string {
  let time = Date.parse(now);
  for (const [, amount, unit = ""] of length.matchAll(PART))
    time -= Number(amount) * (UNIT_MS[unit] ?? UNIT_MS[unit.charAt(0)] ?? 0);
  return new Date(Math.max(0, time)).toISOString();
}

/** A date or a duration. `pastTime` turns either into a time. */
export function readPastTime(value: string): string {
  if (ANY_TIME.test(value.trim())) return readTime(value);
  if (isDuration(value)) return duration.read(value);
  const hint = "Give a cursor such as 42, a duration such as 12h, or a date such as 2026-01-31.";
  throw invalid(`${quote(value)} is not a cursor, a duration or a date.`, hint);
}

export function pastTime(now: string, dateOrDuration: string): string {
  return isDuration(dateOrDuration) ? timeBefore(now, dateOrDuration) : dateOrDuration;
}

function isDuration(value: string): boolean {
  const written = value.trim().toLowerCase();
  return written !== "" && written.length < 40 && written.replace(PART, "") === "";
}
