/** Parses JSON that is too large to hold. One `JSON.parse` needs five times its size, and a streaming parser four times as long. */

import type { SpooledFile } from "../db/spool";
import { isRecord, keysOf, recordFrom } from "../lib/collections";
import { parseJson, syntaxError } from "./json";

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const BATCH_BYTES = 1 << 19;

interface Extent {
  start: number;
  end: number;
  /** For each list, the offsets of its brackets, and of the commas between its batches. */
  lists: number[][];
}

/** One object, in which each list is an iterator that is parsed a batch at a time. */
export function parseInParts(file: SpooledFile): unknown {
  const lists = documentsIn(file, 2).flatMap((extent) => extent.lists);
  const { outline, items } = parseOutline(file, { start: 0, end: file.size, lists });
  if (!isRecord(outline)) return outline;
  return recordFrom(keysOf(outline), (key) =>
    Array.isArray(outline[key]) ? items[outline[key][0]] : outline[key],
  );
}

/** The items of a list, or of several documents one after another, as paged output is. */
export function* itemsOfDocuments(file: SpooledFile): Generator<unknown> {
  for (const extent of documentsIn(file, 1)) {
    const { outline, items } = parseOutline(file, extent);
    for (const item of items[0] ?? [outline]) yield* Array.isArray(item) ? item : [item];
  }
}

/** In the outline a list holds only its own number. */
function parseOutline(
  file: SpooledFile,
  { start, end, lists }: Extent,
): { outline: unknown; items: Generator<unknown>[] } {
  const parse = (part: string): unknown =>
    parseJson(part, () => syntaxError(file.text(start, end), file.text(0, start).split("\n").length));
  function* itemsBetween(cuts: number[]): Generator<unknown> {
    for (let cut = 1; cut < cuts.length; cut++) {
      const items = file.text((cuts[cut - 1] ?? 0) + 1, cuts[cut]);
      // Nothing beside a comma is an error, though "[]" is not.
      yield* parse(cuts.length > 2 && !items.trim() ? "" : `[${items}]`) as unknown[];
    }
  }
  let [outline, copied] = ["", start];
  for (const [number, cuts] of lists.entries()) {
    outline += `${file.text(copied, cuts[0])}[${number}`;
    copied = cuts.at(-1) as number;
  }
  return { outline: parse(outline + file.text(copied, end)), items: lists.map(itemsBetween) };
}

/** Finds the documents, and their lists at this depth, by brackets alone. What is left over counts as one more. */
function documentsIn(file: SpooledFile, listDepth: number): Extent[] {
  const documents: Extent[] = [];
  let [start, offset, depth, inText, skipped] = [0, 0, 0, false, 0];
  let lists: number[][] = [];
  let cuts: number[] | null = null;
  for (const bytes of file.chunks) {
    let at = skipped;
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (inText) {
        if (byte === BACKSLASH) at++;
        else if (byte === QUOTE) inText = false;
      } else if (byte === QUOTE) inText = true;
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        if (++depth === listDepth && byte === OPEN_LIST) cuts = [offset + at];
      } else if (byte === COMMA) {
        if (cuts && depth === listDepth && offset + at - (cuts.at(-1) as number) > BATCH_BYTES)
          cuts.push(offset + at);
      } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
        if (depth-- === listDepth && cuts) {
          lists.push([...cuts, offset + at]);
          cuts = null;
        }
        if (depth !== 0) continue;
        documents.push({ start, end: offset + at + 1, lists });
        [start, lists] = [offset + at + 1, []];
      }
    }
    [offset, skipped] = [offset + bytes.length, at - bytes.length];
  }
  const isOver = documents.length > 0 && !file.text(start).trim();
  return isOver ? documents : [...documents, { start, end: file.size, lists }];
}
