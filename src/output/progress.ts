import { isatty } from "node:tty";
import type { Progress } from "../transfer/bundle";
import { STDERR, tryWrite } from "./stream";

const QUIET_MS = 250;
const EVERY_MS = 50;
const CLEAR_LINE = "\r\x1b[2K";

/** Shows `work`'s progress on one line of the terminal, if there is one and the work takes a while. */
export async function withProgress<T>(work: (progress: Progress) => T | Promise<T>): Promise<T> {
  let showFrom = isatty(STDERR) ? performance.now() + QUIET_MS : Number.POSITIVE_INFINITY;
  let shown = false;
  const progress: Progress = (step, done, total) => {
    if (performance.now() < showFrom) return;
    showFrom = performance.now() + EVERY_MS;
    shown = true;
    const amount = done === undefined ? "" : total ? ` ${Math.floor((100 * done) / total)}%` : ` ${done}`;
    // The cursor goes back to the start, so that a notice in between overwrites this line.
    tryWrite(STDERR, `${CLEAR_LINE}${step}…${amount}\r`);
  };
  try {
    return await work(progress);
  } finally {
    if (shown) tryWrite(STDERR, CLEAR_LINE);
  }
}
