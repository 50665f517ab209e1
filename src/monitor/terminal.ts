import type { Screen, Style } from "../output/screen";
import { STDOUT, write } from "../output/stream";
import { decodeKeys, isLoneEscape, type Key } from "./keys";

export interface Picture {
  lines: string[];
  /** Where to show the text cursor, counted from 0. */
  cursor?: { row: number; column: number };
}

interface TerminalOptions {
  stop: AbortController;
  style: Style;
  /** The keys of one read. Ctrl-C and Ctrl-Z are handled here. */
  onKeys: (keys: Key[]) => void;
  draw: (screen: Screen, height: number) => Picture;
}

/** The alternate screen, bracketed paste, and no automatic wrapping. */
const ENTER = "\x1b[?1049h\x1b[?2004h\x1b[?7l";
const LEAVE = "\x1b[0m\x1b[?25h\x1b[?7h\x1b[?2004l\x1b[?1049l";
const ESCAPE_PAUSE_MS = 30;

/** The raw terminal: reads keys, and writes the lines that differ from the last picture. */
export class Terminal {
  #shown: string[] | null = null;
  #unread = "";
  #escapeTimer?: Timer;
  #crash?: { error: unknown };

  constructor(private readonly options: TerminalOptions) {}

  /** Takes over the terminal while `work` runs, and gives it back however that ends. */
  async hold(work: () => Promise<void>): Promise<void> {
    // Otherwise an error in a callback is printed on the alternate screen and vanishes with it.
    process.on("uncaughtException", this.#fail).on("unhandledRejection", this.#fail).on("exit", this.#leave);
    process.stdout.on("resize", this.#repaint);
    process.stdin
      .setEncoding("utf8")
      .on("data", this.#read)
      .on("end", () => this.options.stop.abort());
    try {
      this.#enter();
      await work();
    } finally {
      this.#leave();
    }
    if (this.#crash) throw this.#crash.error;
  }

  redraw(): void {
    const shown = this.#shown;
    if (!shown) return;
    const height = process.stdout.rows || 24;
    const screen = { width: process.stdout.columns || 80, style: this.options.style, now: Date.now() };
    const { lines, cursor } = this.options.draw(screen, height);
    let output = "";
    for (let row = 0; row < height; row++) {
      const line = lines[row] ?? "";
      if (line !== shown[row]) output += `\x1b[${row + 1};1H\x1b[2K${line}`;
      shown[row] = line;
    }
    const caret = cursor ? `\x1b[${cursor.row + 1};${cursor.column + 1}H\x1b[?25h` : "";
    write(STDOUT, `\x1b[?25l${output}${caret}`);
  }

  readonly #read = (input: string): void => {
    clearTimeout(this.#escapeTimer);
    const { keys, rest } = decodeKeys(this.#unread + input);
    this.#unread = rest;
    if (keys.some((key) => key.name === "ctrl-c")) this.options.stop.abort();
    else if (keys.some((key) => key.name === "ctrl-z")) this.#suspend();
    else if (keys.length > 0) this.options.onKeys(keys);
    if (!isLoneEscape(rest)) return;
    this.#escapeTimer = setTimeout(() => {
      this.#unread = "";
      this.options.onKeys([{ name: "escape" }]);
    }, ESCAPE_PAUSE_MS);
  };

  readonly #repaint = (): void => {
    this.#shown &&= [];
    this.redraw();
  };

  readonly #fail = (error: unknown): void => {
    this.#crash ??= { error };
    this.options.stop.abort();
  };

  /** Raw mode turns Ctrl-Z into a plain key, so the job is stopped here. `kill` returns once it resumes. */
  readonly #suspend = (): void => {
    if (process.platform === "win32") return;
    this.#leave();
    process.kill(0, "SIGTSTP");
    this.#enter();
    // A stopped process is not told of a resize.
    process.kill(process.pid, "SIGWINCH");
  };

  #enter(): void {
    process.stdin.setRawMode(true);
    process.on("SIGTSTP", this.#suspend);
    write(STDOUT, ENTER);
    this.#shown = [];
    this.redraw();
  }

  readonly #leave = (): void => {
    if (!this.#shown) return;
    this.#shown = null;
    process.off("SIGTSTP", this.#suspend);
    try {
      write(STDOUT, LEAVE);
      process.stdin.setRawMode(false);
    } catch {
      // The terminal has hung up, so there is nothing to restore.
    }
  };
}
