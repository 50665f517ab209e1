import { visit } from "jsonc-parser";
import { invalid, PigeonError, quote } from "../errors";

/** A record with its place in the file, for messages. */
export interface Placed {
  value: unknown;
  place: string;
}

/** The rest of a line that ends inside a string, a number or a word. */
const UNFINISHED = /^("[^"\\\n]*(\\.?[^"\\\n]*)*|[\w.+-]*)\s*$/;

export function parseJson(text: string, explain = (): PigeonError => syntaxError(text)): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw explain();
  }
}

/** A JSON array of records, several such pages, or one record on each line. */
export function parseRecords(bytes: Uint8Array): Placed[] {
  const text = new TextDecoder().decode(bytes);
  if (!text.trim() || /^\s*(\[|\{\s*\n)/.test(text))
    return parseDocuments(text)
      .flat(2)
      .map((value, index) => ({ value, place: `record ${index + 1}` }));
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index) =>
      line.trim()
        ? { value: parseJson(line, () => syntaxError(line, index + 1)), place: `line ${index + 1}` }
        : [],
    );
}

/** Paged output is one document after another. */
function parseDocuments(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    const documents: unknown[] = [];
    let [start, depth] = [0, 0];
    const take = (end: number): void => {
      const part = text.slice(start, end);
      documents.push(parseJson(part, () => syntaxError(part, text.slice(0, start).split("\n").length)));
      start = end;
    };
    for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]/g)) {
      if (token === "[" || token === "{") depth++;
      else if (token.length === 1 && --depth === 0) take(index + 1);
    }
    if (start === 0 || text.slice(start).trim()) take(text.length);
    return documents;
  }
}

/** `JSON.parse` does not say where it failed, so the text is read again by a parser that does. */
export function syntaxError(text: string, firstLine = 1): PigeonError {
  if (!text.trim()) return invalid("the file is empty.");
  const hint = "Check that the file is in the format named.";
  let open = 0;
  const opened = (): void => void open++;
  const closed = (): void => void open--;
  const onError = (_code: number, offset: number, _length: number, line: number): never => {
    const [place, rest] = [`line ${firstLine + line}`, text.slice(offset)];
    throw (open > 0 || rest === "") && UNFINISHED.test(rest)
      ? invalid(`${place}: the JSON is cut off.`, "The file looks truncated; export it again.")
      : invalid(`${place}: not valid JSON at ${quote(rest.slice(0, 30))}.`, hint);
  };
  try {
    visit(
      text,
      { onObjectBegin: opened, onArrayBegin: opened, onObjectEnd: closed, onArrayEnd: closed, onError },
      { disallowComments: true },
    );
  } catch (error) {
    if (error instanceof PigeonError) return error;
  }
  // It is nested too deeply to follow.
  return invalid(`line ${firstLine} onwards: not valid JSON.`, hint);
}
