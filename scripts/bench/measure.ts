import { join } from "node:path";
import { compile } from "../build";
import { scratchFolder } from "../scratch";
import type { Project } from "./seed";

/** A whole process to time. */
export interface Trial {
  project: Pick<Project, "cwd" | "env">;
  command: (round: number) => string[];
  stdin?: string;
  /** Fewer rounds, for a program that takes seconds. */
  rounds?: number;
}

export const WARM_UP = 1;
export const ROUNDS = Number(process.env.ROUNDS ?? 60);

let floor: string | undefined;

/** The floor program, compiled with the same options as Pigeon. */
export async function floorBinary(): Promise<string> {
  if (!floor) {
    floor = join(scratchFolder(), "floor");
    await compile(join(import.meta.dir, "floor.ts"), floor);
  }
  return floor;
}

/** Runs every trial once a round, so that noise falls on all alike, and gives the medians by name. */
export function interleave(trials: Record<string, Trial>): (name: string) => number {
  const samples = new Map(Object.keys(trials).map((name) => [name, [] as number[]]));
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    for (const [name, trial] of Object.entries(trials)) {
      if (round >= WARM_UP + (trial.rounds ?? ROUNDS)) continue;
      const ms = timeProcess(trial.command(round), trial.project, trial.stdin);
      if (round >= WARM_UP) samples.get(name)?.push(ms);
    }
  }
  return (name) => percentile(samples.get(name) ?? [], 50);
}

export function timeProcess(command: string[], { cwd, env }: Trial["project"], input?: string): number {
  const stdin = input === undefined ? undefined : Buffer.from(input);
  const start = performance.now();
  const result = Bun.spawnSync(command, { cwd, env, stdin });
  const ms = performance.now() - start;
  if (!result.success) throw new Error(`${command.join(" ")} failed: ${result.stderr}${result.stdout}`);
  return ms;
}

/** The peak is from GNU time, since a direct child would inherit this process's own. */
export function timeAndMemory(
  command: string[],
  { cwd, env }: Trial["project"],
  exitCode: number,
): { ms: number; memory: string } {
  const hasTime = process.platform === "linux" && Bun.which("time");
  const start = performance.now();
  const result = Bun.spawnSync(hasTime ? ["time", "--format=%M", ...command] : command, {
    cwd,
    env,
    stdout: "ignore",
  });
  const ms = performance.now() - start;
  if (result.exitCode !== exitCode) throw new Error(`${command.join(" ")} failed: ${result.stderr}`);
  const kilobytes = Number(result.stderr.toString().trim().split("\n").at(-1));
  return { ms, memory: hasTime ? `${Math.round(kilobytes / 1024)} MB` : "needs GNU time" };
}

export function percentile(values: readonly number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? Number.NaN;
}

export function ratio(a: number, b: number): string {
  return `${(a / b).toFixed(a / b < 10 ? 2 : 0)}x`;
}

export function millis(ms: number): string {
  return `${ms.toFixed(ms < 3 ? 2 : ms < 100 ? 1 : 0)} ms`;
}

export function printTable(title: string, header: string[], rows: string[][]): void {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}
