import { writeSync } from "node:fs";
import { systemCode } from "../errors";
import { oneLine } from "./text";

export const STDOUT = 1;
export const STDERR = 2;
export type Stream = typeof STDOUT | typeof STDERR;

/**
 * Writes all of `text`, however slow the reader. False when the reader has gone, as after `| head`.
 * One `writeSync` may stop short on a pipe, and touching `process.stdout` would double start-up time.
 */
export function write(stream: Stream, text: string | Uint8Array): boolean {
  const bytes = typeof text === "string" ? Buffer.from(text) : text;
  for (let sent = 0; sent < bytes.length; ) {
    try {
      sent += writeSync(stream, bytes, sent);
    } catch (error) {
      if (systemCode(error) === "EPIPE") return false;
      if (systemCode(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
  return true;
}

export function writeLines(stream: Stream, lines: readonly string[]): boolean {
  return write(stream, lines.length === 0 ? "" : `${lines.join("\n")}\n`);
}

/** For output that is no reason to fail if it cannot be written. */
export function tryWrite(stream: Stream, text: string): boolean {
  try {
    return write(stream, text);
  } catch {
    return false;
  }
}

/** Tells the user something that is not data. */
export function notify(text: string): void {
  tryWrite(STDERR, `${oneLine(text)}\n`);
}
