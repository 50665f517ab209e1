import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import { expandPath } from "../config/settings";
import { invalid, messageOf, systemCode } from "../errors";

export const MAX_INPUT_BYTES = 512 * 1024 * 1024;

/** The UTF-8 content of a file, or of standard input for "-". */
export async function readInputFile(path: string): Promise<Uint8Array> {
  const name = nameOf(path);
  const file = path === "-" ? Bun.stdin : Bun.file(expandPath(path));
  const tooLarge = invalid(`${name} is over the limit of 512 MiB.`, "Split it.");
  if (Number.isFinite(file.size) && file.size > MAX_INPUT_BYTES) throw tooLarge;
  const bytes = await (Number.isFinite(file.size) && file.size > 0
    ? file.bytes()
    : drain(file.stream())
  ).catch((error: unknown) => {
    const cause = systemCode(error) === "ENOENT" ? "there is no such file" : messageOf(error);
    throw invalid(`Cannot read ${name}: ${cause}.`, "Check the path.");
  });
  if (!bytes) throw tooLarge;
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes;
  throw invalid(
    `${name} is not UTF-8 text, or is cut off in the middle of a character.`,
    "Save it as UTF-8 and try again.",
  );
}

/** A pipe has no size to check beforehand. Null once it passes the limit. */
async function drain(stream: ReadableStream<Uint8Array>): Promise<Uint8Array | null> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function nameOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

export async function isDatabase(path: string): Promise<boolean> {
  const header = "SQLite format 3";
  return (
    statSync(path, { throwIfNoEntry: false })?.isFile() === true &&
    (await Bun.file(path).slice(0, header.length).text()) === header
  );
}
