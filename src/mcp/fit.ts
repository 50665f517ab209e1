/** Keeps a reply short enough to read. What is cut off is kept for `readMore`, so that all of it stays reachable. */

import { newUid } from "../db/uid";
import { PigeonError, quote } from "../errors";
import { isRecord, keysOf, recordFrom } from "../lib/collections";

const REPLY_LIMIT = 12_000;
const KEPT_RESTS = 500;

type Limits = [characters: number, items: number];

/** Tried in turn: long texts give way first, and then long lists. */
const ATTEMPTS: Limits[] = [
  [REPLY_LIMIT, 1000],
  ...[10_000, 5000, 3000, 1200, 600].map((characters): Limits => [characters, 100]),
  ...[50, 20, 10, 5].map((items): Limits => [600, items]),
  [250, 2],
  [100, 1],
];

const rests = new Map<string, string | unknown[]>();

/** No text is left longer than `longest`, even where there is room. */
export function fit(reply: object, longest = REPLY_LIMIT): object {
  let attempt = { data: reply, cutOff: rests };
  for (const [characters, items] of ATTEMPTS) {
    attempt = cut(reply, [Math.min(characters, longest), items]);
    if (JSON.stringify(attempt.data).length <= REPLY_LIMIT) break;
  }
  for (const [ref, rest] of attempt.cutOff) rests.set(ref, rest);
  for (const ref of rests.keys().take(Math.max(0, rests.size - KEPT_RESTS))) rests.delete(ref);
  return attempt.data;
}

/** Whether it is short enough with its lists whole, and its texts cut to `longest`. */
export function fits(reply: object, longest: number): boolean {
  return JSON.stringify(cut(reply, [longest, Number.POSITIVE_INFINITY]).data).length <= REPLY_LIMIT;
}

export function restOf(ref: string): object {
  const rest = rests.get(ref);
  if (rest !== undefined) return Array.isArray(rest) ? { items: rest } : { text: rest };
  throw new PigeonError(
    "not_found",
    `Nothing is kept under ${quote(ref)} any more.`,
    "Read the record again for a new ref.",
  );
}

function cut(reply: object, [characters, items]: Limits): { data: object; cutOff: typeof rests } {
  const cutOff: typeof rests = new Map();
  const mark = (rest: string | unknown[], unit: string): string => {
    const ref = newUid().slice(0, 6);
    cutOff.set(ref, rest);
    return `[${rest.length} more ${unit}: runTool readMore {ref:'${ref}'}]`;
  };
  const visit = (value: unknown): unknown => {
    if (typeof value === "string" && value.length > characters) {
      const head = value.slice(0, characters).replace(/[\ud800-\udbff]$/, "");
      return head + mark(value.slice(head.length), "characters");
    }
    if (Array.isArray(value))
      return [
        ...value.slice(0, items).map(visit),
        ...(value.length > items ? [mark(value.slice(items), "items")] : []),
      ];
    return isRecord(value) ? recordFrom(keysOf(value), (key) => visit(value[key])) : value;
  };
  return { data: visit(reply) as object, cutOff };
}
