import { statSync } from "node:fs";
import { expandPath } from "../config/settings";
import { SpooledFile } from "../db/spool";
import { invalid, messageOf, PigeonError, systemCode } from "../errors";
import { type Fields, flagOf } from "../input/fields";
import { LIMITS } from "../input/values";
import type { Words } from "./arguments";

export const MAX_INPUT_BYTES = 512 * 1024 * 1024;
const FILE_LIMIT = { bytes: MAX_INPUT_BYTES, described: "512 MiB" };
const TEXT_LIMIT = {
  bytes: 4 * LIMITS.text + 8,
  described: `${LIMITS.text.toLocaleString("en")} characters`,
};

/** The words of a command line, with standard input in place of a long text that was given as "-". */
export async function withStdin(words: Words, fields: Fields): Promise<Words> {
  const dashed = Object.keys(fields).filter((key) => words[flagOf(fields, key)]?.join() === "-");
  const key = dashed.find((candidate) => fields[candidate]?.value.long);
  if (key === undefined) return words;
  if (dashed.some((other) => other !== key && fields[other]?.role === "source"))
    throw invalid("Standard input can be read only once.", "Give - for the file or for the text.");
  const text = (await readInputFile("-", TEXT_LIMIT)).text().replaceAll("\r\n", "\n").trimEnd();
  // A pipe that failed must not clear a note.
  if (!text) throw invalid("Standard input is empty.", "Pipe the text in, or give it in place of the dash.");
  return { ...words, [flagOf(fields, key)]: [text] };
}

/** The UTF-8 content of a file, or of standard input for "-". */
export async function readInputFile(path: string, limit = FILE_LIMIT): Promise<SpooledFile> {
  const name = nameOf(path);
  const file = path === "-" ? Bun.stdin : Bun.file(expandPath(path));
  const tooLarge = invalid(`${name} is over the limit of ${limit.described}.`, "Split it.");
  if (Number.isFinite(file.size) && file.size > limit.bytes) throw tooLarge;
  const content = new SpooledFile();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const refuseUnlessText = (chunk?: Uint8Array): void => {
    try {
      if (!decoder.decode(chunk, { stream: chunk !== undefined }).includes("\0")) return;
    } catch {}
    throw invalid(
      `${name} is not UTF-8 text, or is cut off in the middle of a character.`,
      "Save it as UTF-8 and try again.",
    );
  };
  try {
    for await (const chunk of file.stream()) {
      // A pipe has no size to check beforehand.
      if (content.size + chunk.length > limit.bytes) throw tooLarge;
      refuseUnlessText(chunk);
      content.append(chunk);
    }
  } catch (error) {
    if (error instanceof PigeonError) throw error;
    const cause = systemCode(error) === "ENOENT" ? "there is no such file" : messageOf(error);
    throw invalid(`Cannot read ${name}: ${cause}.`, "Check the path.");
  }
  refuseUnlessText();
  return content;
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
