import { isatty } from "node:tty";
import { STDOUT, type Stream } from "./stream";

const TONES = ["bold", "dim", "inverse", "red", "green", "yellow", "blue", "magenta", "cyan"] as const;

export type Tone = (typeof TONES)[number];
export type Style = Record<Tone, (text: string) => string>;

/** All that a view needs to turn data into lines. */
export interface Screen {
  /** Infinite when piped, so that nothing is wrapped or cut. */
  width: number;
  style: Style;
  /** The time that ages count from. Null when piped, where times are written in full. */
  now: number | null;
}

const PLAIN = Object.fromEntries(TONES.map((tone) => [tone, String])) as unknown as Style;

export const UNSTYLED: Screen = { width: Number.POSITIVE_INFINITY, style: PLAIN, now: null };

/** Touching `process.stdout`, as picocolors does, doubles start-up time; a pipe pays for neither. */
export async function detectScreen(stream: Stream = STDOUT): Promise<Screen> {
  const terminal = isatty(stream);
  const { COLUMNS, NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const colour = FORCE_COLOR ? !/^(0|false)$/.test(FORCE_COLOR) : terminal && !NO_COLOR && TERM !== "dumb";
  const measured = terminal ? (stream === STDOUT ? process.stdout : process.stderr).columns : 0;
  return {
    width: Math.max(20, measured || Number(COLUMNS) || (terminal ? 80 : Number.POSITIVE_INFINITY)),
    style: colour ? (await import("picocolors")).default.createColors(true) : PLAIN,
    now: terminal ? Date.now() : null,
  };
}
