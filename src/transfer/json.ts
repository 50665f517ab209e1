import { invalid, type PigeonError, quote } from "../errors";

/** A record with its place in the file, for messages. */
export interface Placed {
  value: unknown;
  place: string;
}

const TOKEN =
  /\s*(?:([{}[\],:])|("[^"\\\n]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\n]*)*")|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)/y;

function parseJson(text: string, firstLine = 1): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw syntaxError(text, firstLine);
  }
}

/** A JSON array of records, or one record on each line. */
export function parseRecords(bytes: Uint8Array): Placed[] {
  const text = new TextDecoder().decode(bytes);
  if (!text.trim()) throw invalid("the file is empty.");
  if (text.trimStart().startsWith("[")) {
    return (parseJson(text) as unknown[]).map((value, index) => ({ value, place: `record ${index + 1}` }));
  }
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index) =>
      line.trim() ? { value: parseJson(line, index + 1), place: `line ${index + 1}` } : [],
    );
}

/** `JSON.parse` does not say where it failed, so the text is walked to the first token that cannot stand. */
export function syntaxError(text: string, firstLine = 1): PigeonError {
  const open: string[] = [];
  let allowed = 'v"{[';
  let end = 0;
  for (;;) {
    TOKEN.lastIndex = end;
    const match = TOKEN.exec(text);
    const token = match && (match[1] ?? (match[2] ? '"' : "v"));
    if (!token || !allowed.includes(token)) break;
    end = TOKEN.lastIndex;
    const isKey: boolean = token === '"' && !allowed.includes("v");
    if (token === "{" || token === "[") open.push(token === "{" ? "}" : "]");
    else if (token === "}" || token === "]") open.pop();
    const closer = open.at(-1);
    if (isKey) allowed = ":";
    else if (token === "{") allowed = '"}';
    else if (token === "[") allowed = 'v"{[]';
    else if (token === "," || token === ":") allowed = token === "," && closer === "}" ? '"' : 'v"{[';
    else allowed = closer ? `,${closer}` : "";
  }
  const rest = text.slice(end).trimStart();
  const line = firstLine + (text.slice(0, text.length - rest.length).match(/\n/g)?.length ?? 0);
  if (!text.trim()) return invalid("the file is empty.");
  const cutOff = open.length > 0 && /^("[^"\\\n]*(\\.?[^"\\\n]*)*|[\w.+-]*)\s*$/.test(rest);
  if (cutOff)
    return invalid(`line ${line}: the JSON is cut off.`, "The file looks truncated; export it again.");
  return invalid(
    `line ${line}: not valid JSON at ${quote(rest.slice(0, 30))}.`,
    "Check that the file is in the format named.",
  );
}
