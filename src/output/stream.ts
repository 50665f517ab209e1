import { systemCode } from "../errors";
import { oneLine } from "./text";

export const STDOUT = 1;
export const STDERR = 2;
export type Stream = typeof STDOUT | typeof STDERR;

/** Writes all of `text`, however slow the reader. False when the reader has gone, as after `| head`. */
export async function write(stream: Stream, text: string): Promise<boolean> {
  try {
    // `Bun.write` saves loading `node:fs`, but before 1.5 it repeats bytes or hangs on a full pipe.
    if (Bun.semver.order(Bun.version, "1.5.0") < 0) writeNow(stream, text);
    else await Bun.write(stream === STDOUT ? Bun.stdout : Bun.stderr, text);
    return true;
  } catch (error) {
    if (systemCode(error) === "EPIPE") return false;
    throw error;
  }
}

export function writeLines(stream: Stream, lines: readonly string[]): Promise<boolean> {
  return write(stream, lines.length === 0 ? "" : `${lines.join("\n")}\n`);
}

/** Blocks until written, so it also works in an exit handler. */
export function writeNow(stream: Stream, text: string): void {
  const { writeSync } = process.getBuiltinModule("node:fs");
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length; ) {
    try {
      sent += writeSync(stream, bytes, sent);
    } catch (error) {
      if (systemCode(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}

/** Tells the user something that is not data. A notice that cannot be written is no reason to fail. */
export async function notify(text: string): Promise<void> {
  await writeLines(STDERR, [oneLine(text)]).catch(() => {});
}
