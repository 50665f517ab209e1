import { Terminal } from "@xterm/headless";
import type { Env } from "./scratch";

export interface Pty {
  child: Bun.Subprocess;
  emulator: Terminal;
  /** Every byte that the program has written. */
  raw: () => string;
  screen: () => string;
  type: (keys: string) => void;
  resize: (columns: number, rows: number) => void;
  /** Resolves when the program next writes. */
  nextOutput: () => Promise<void>;
}

/** Runs a program in a real pseudo-terminal, with an emulator that shows what a person would see. */
export function spawnInTerminal(
  command: string[],
  options: { cwd: string; env: Env; cols: number; rows: number },
): Pty {
  const { cwd, cols, rows } = options;
  const emulator = new Terminal({ cols, rows, allowProposedApi: true });
  const chunks: Buffer[] = [];
  let output = Promise.withResolvers<void>();
  const data = (_: Bun.Terminal, bytes: Uint8Array): void => {
    const chunk = Buffer.from(bytes);
    chunks.push(chunk);
    emulator.write(chunk);
    output.resolve();
    output = Promise.withResolvers();
  };
  const child = Bun.spawn(command, {
    cwd,
    env: { TERM: "xterm-256color", ...options.env },
    terminal: { cols, rows, data },
  });
  const line = (row: number): string => {
    const { active } = emulator.buffer;
    return active.getLine(active.baseY + row)?.translateToString(true) ?? "";
  };
  return {
    child,
    emulator,
    raw: () => Buffer.concat(chunks).toString(),
    screen: () => Array.from({ length: emulator.rows }, (_, row) => line(row)).join("\n"),
    type: (keys) => child.terminal?.write(keys),
    resize: (columns, height) => {
      emulator.resize(columns, height);
      child.terminal?.resize(columns, height);
    },
    nextOutput: () => output.promise,
  };
}
