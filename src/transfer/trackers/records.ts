import type { SpooledFile } from "../../db/spool";
import { parseJson, syntaxError } from "../json";
import { itemsOfDocuments } from "../json-parts";

/** A record with its place in the file, for messages. */
export interface Placed {
  value: unknown;
  place: string;
}

const OPENING_BYTES = 65_536;

/** A JSON array of records, several such pages, or one record on each line. */
export function* parseRecords(file: SpooledFile): Generator<Placed> {
  let number = 0;
  if (/^\s*(\[|\{\s*\n|$)/.test(file.text(0, OPENING_BYTES))) {
    for (const value of itemsOfDocuments(file)) yield { value, place: `record ${++number}` };
    return;
  }
  for (const line of linesOf(file)) {
    number++;
    if (line.trim())
      yield { value: parseJson(line, () => syntaxError(line, number)), place: `line ${number}` };
  }
}

function* linesOf(file: SpooledFile): Generator<string> {
  const decoder = new TextDecoder();
  let [rest, afterReturn] = ["", false];
  for (const chunk of file.chunks) {
    const text = decoder.decode(chunk, { stream: true });
    const [first, ...others] = text.slice(Number(afterReturn && text.startsWith("\n"))).split(/\r\n?|\n/);
    const lines = [rest + first, ...others];
    [rest, afterReturn] = [lines.pop() as string, text.endsWith("\r")];
    yield* lines;
  }
  yield rest;
}
