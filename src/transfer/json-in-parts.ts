import { isRecord } from "../input/fields";
import { syntaxError } from "./json";

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const BATCH = 1000;
const decoder = new TextDecoder();

/** A list that is parsed a batch at a time, as it is read. */
export class LongList implements Iterable<unknown> {
  length = 1;
  /** The offsets of its brackets and of the commas between batches. */
  readonly cuts: number[];

  constructor(
    readonly bytes: Uint8Array,
    start: number,
  ) {
    this.cuts = [start];
  }

  *[Symbol.iterator](): Iterator<unknown> {
    for (let cut = 1; cut < this.cuts.length; cut++) {
      const items = decoder.decode(this.bytes.subarray((this.cuts[cut - 1] ?? 0) + 1, this.cuts[cut]));
      // Nothing after a comma is an error, though "[]" is not.
      yield* parsePart(cut > 1 && !items.trim() ? "" : `[${items}]`, this.bytes) as unknown[];
    }
  }
}

/**
 * Parses a JSON object, leaving each list in it as a `LongList`. Parsing a large snapshot in one piece
 * is slower, most of all when one non-ASCII character doubles the size of its text.
 */
export function parseInParts(bytes: Uint8Array): unknown {
  const lists: LongList[] = [];
  let outline = "";
  let copied = 0;
  let depth = 0;
  let list: LongList | null = null;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++depth === 2 && byte === OPEN_LIST) list = new LongList(bytes, at);
    } else if (byte === COMMA) {
      if (list && depth === 2 && list.length++ % BATCH === 0) list.cuts.push(at);
    } else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && depth-- === 2 && list) {
      // In the outline a list holds only its own number.
      outline += `${decoder.decode(bytes.subarray(copied, list.cuts[0]))}[${lists.push(list) - 1}`;
      list.cuts.push(at);
      copied = at;
      list = null;
    }
  }
  const json = parsePart(outline + decoder.decode(bytes.subarray(copied)), bytes);
  if (!isRecord(json)) return json;
  return Object.fromEntries(
    Object.entries(json).map(([key, value]) => [key, Array.isArray(value) ? lists[value[0]] : value]),
  );
}

function parsePart(part: string, whole: Uint8Array): unknown {
  try {
    return JSON.parse(part);
  } catch {
    throw syntaxError(decoder.decode(whole));
  }
}
