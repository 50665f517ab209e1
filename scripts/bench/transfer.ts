import { join } from "node:path";
import { BINARY } from "../scratch";
import { millis, peakMemory, printTable, ratio, timeProcess } from "./measure";
import { taskwarriorWith } from "./peers";
import { emptyProject, type Project, seededProject } from "./seed";

const SIZES = [10_000, 100_000];

export async function benchTransfer(): Promise<void> {
  const columns = SIZES.map(measure);
  const largest = columns.at(-1) ?? {};
  const peer = largest["Taskwarrior's `task import`"]?.ms;
  const rows = Object.entries(largest).map(([name, { ms, memory }]) => [
    name,
    ...columns.map((column) => millis(column[name]?.ms ?? Number.NaN)),
    peer ? ratio(peer, ms) : "",
    memory ?? "",
  ]);
  printTable(
    "Moving finished tasks",
    ["Command", "10,000", "100,000", "Faster than Taskwarrior", "Peak memory"],
    rows,
  );
}

function measure(size: number): Record<string, { ms: number; memory?: string }> {
  const source = seededProject({ done: size, pending: 0 });
  const snapshot = join(source.cwd, "snapshot.json");
  const run = (project: () => Project, ...args: string[]): { ms: number; memory: string } => ({
    ms: timeProcess([BINARY, ...args], project()),
    memory: peakMemory([BINARY, ...args], project()),
  });
  const used = (): Project => seededProject({ done: 100, pending: 20 });
  const peer = taskwarriorWith({ done: size, pending: 0 });
  return {
    "`snapshot export`, three events a task": run(() => source, "snapshot", "export", "--file", snapshot),
    "`snapshot import` of that": run(emptyProject, "snapshot", "import", "--file", snapshot),
    "`snapshot import` again": run(() => source, "snapshot", "import", "--file", snapshot),
    "`db merge`, ids colliding": run(used, "db", "merge", "--from", source.db, "--apply"),
    ...(peer && {
      "`import --from taskwarrior`": run(
        emptyProject,
        "import",
        "--from",
        "taskwarrior",
        "--file",
        peer.exported,
        "--apply",
      ),
      "Taskwarrior's `task import`": { ms: peer.importMs },
    }),
  };
}
