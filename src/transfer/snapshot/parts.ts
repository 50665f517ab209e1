import { isRecord, keysOf, recordFrom } from "../../lib/collections";
import { parseJson, syntaxError } from "../json";

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const BATCH = 1000;

/**
 * Parses a JSON object, leaving each list in it as an iterator that is parsed a batch at a time. On a large
 * snapshot one `JSON.parse` needs twice the memory, and a streaming parser four times as long.
 */
export function parseInParts(bytes: Uint8Array): unknown {
  const textOf = (start?: number, end?: number): string =>
    new TextDecoder().decode(bytes.subarray(start, end));
  const parse = (part: string): unknown => parseJson(part, () => syntaxError(textOf()));
  function* itemsBetween(cuts: number[]): Generator<unknown> {
    for (let cut = 1; cut < cuts.length; cut++) {
      const items = textOf((cuts[cut - 1] ?? 0) + 1, cuts[cut]);
      // Nothing after a comma is an error, though "[]" is not.
      yield* parse(cut > 1 && !items.trim() ? "" : `[${items}]`) as unknown[];
    }
  }

  const lists: Generator<unknown>[] = [];
  let [outline, copied, depth, commas] = ["", 0, 0, 0];
  // The offsets of the open list's brackets, and of the commas between its batches.
  let cuts: number[] | null = null;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++depth === 2 && byte === OPEN_LIST) [cuts, commas] = [[at], 0];
    } else if (byte === COMMA) {
      if (cuts && depth === 2 && ++commas % BATCH === 0) cuts.push(at);
    } else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && depth-- === 2 && cuts) {
      // In the outline a list holds only its own number.
      outline += `${textOf(copied, cuts[0])}[${lists.push(itemsBetween([...cuts, at])) - 1}`;
      [cuts, copied] = [null, at];
    }
  }
  const json = parse(outline + textOf(copied));
  if (!isRecord(json)) return json;
  return recordFrom(keysOf(json), (key) => (Array.isArray(json[key]) ? lists[json[key][0]] : json[key]));
}
