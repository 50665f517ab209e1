import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const ROOT = join(import.meta.dir, "..");
export const BINARY = join(ROOT, "dist", process.platform === "win32" ? "pigeon.exe" : "pigeon");

export type Env = Record<string, string | undefined>;

let parent: string | undefined;

/** A new folder that is removed when this process ends. */
export function scratchFolder(): string {
  if (!parent) {
    parent = realpathSync(mkdtempSync(join(tmpdir(), "pigeon-")));
    process.on("exit", removeScratchFolders);
  }
  return mkdtempSync(join(parent, "s"));
}

export function removeScratchFolders(): void {
  if (parent) rmSync(parent, { recursive: true, force: true });
}

/** An environment that sees none of the developer's own settings. */
export function isolatedEnv(home: string): Env {
  const { PATH } = process.env;
  return { PATH, HOME: home, XDG_CONFIG_HOME: join(home, ".config"), LANG: "C.UTF-8" };
}

/** Runs a program to its end and returns what it printed. A failure throws. */
export function mustRun(command: string[], options: { cwd?: string; env?: Env } = {}): string {
  const result = Bun.spawnSync(command, options);
  if (result.success) return result.stdout.toString();
  throw new Error(`${command.join(" ")} exited with ${result.exitCode}\n${result.stdout}${result.stderr}`);
}
