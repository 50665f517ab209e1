import { invalid, quote } from "../lib/errors";
import { text } from "./types";

const STORED_TIME = /^[12]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const ANY_TIME =
  /^([12]\d{3})[-/]?(\d\d)[-/]?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?)?$/i;

export const time = text("time", readTime);

/** Any year-first spelling; with no zone it is UTC. Others are refused, since 01/02/2026 can be read two ways. */
function readTime(value: string): string {
  if (STORED_TIME.test(value)) return value;
  const match = ANY_TIME.exec(value.trim());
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
