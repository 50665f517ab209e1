import { invalid, quote } from "../lib/errors";
import { text } from "./types";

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
  if (written && written.length < 40 && written.replace(PART, "") === "") return written;
  throw invalid(`${quote(value)} is not a duration.`, "Give a number and a unit, such as 30m, 4h or 2d.");
});

/** The time that lies a duration before `now`. */
export function timeBefore(now: string, length: string): string {
  let time = Date.parse(now);
  for (const [, amount, unit = ""] of length.matchAll(PART))
    time -= Number(amount) * (UNIT_MS[unit] ?? UNIT_MS[unit.charAt(0)] ?? 0);
  return new Date(Math.max(0, time)).toISOString();
}
