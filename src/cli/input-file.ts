import { expandPath } from "../config/settings";
import { invalid, messageOf, systemCode } from "../errors";

const MAX_BYTES = 512 * 1024 * 1024;

/** The text of a file, or of standard input for "-". */
export async function readInputFile(path: string): Promise<string> {
  const name = nameOf(path);
  const file = path === "-" ? Bun.stdin : Bun.file(expandPath(path));
  const tooLarge = invalid(`${name} is over the limit of 512 MiB.`, "Split it.");
  if (Number.isFinite(file.size) && file.size > MAX_BYTES) throw tooLarge;
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of file.stream()) {
      size += chunk.length;
      if (size > MAX_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw invalid(
      `Cannot read ${name}: ${systemCode(error) === "ENOENT" ? "there is no such file" : messageOf(error)}.`,
      "Check the path.",
    );
  }
  if (size > MAX_BYTES) throw tooLarge;
  return decodeText(Buffer.concat(chunks), name);
}

export function nameOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

function decodeText(bytes: Uint8Array, name: string): string {
  try {
    if (!bytes.includes(0)) return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Reported below.
  }
  throw invalid(
    `${name} is not UTF-8 text, or is cut off in the middle of a character.`,
    "Save it as UTF-8 and try again.",
  );
}
