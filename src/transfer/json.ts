import { visit } from "jsonc-parser";
import { invalid, PigeonError, quote } from "../errors";

/** The rest of a line that ends inside a string, a number or a word. */
const UNFINISHED = /^("[^"\\\n]*(\\.?[^"\\\n]*)*|[\w.+-]*)\s*$/;

export function parseJson(text: string, explain = (): PigeonError => syntaxError(text)): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw explain();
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
