import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Connection } from "../../src/db/connection";
import { BINARY, scratchFolder } from "../scratch";
import { millis, printTable, ratio, timeAndMemory } from "./measure";
import { taskwarriorWith } from "./peers";
import { emptyProject, prose, seededProject, seedTime, words } from "./seed";

const SIZES = [10_000, 100_000];

type Measured = Record<string, { ms: number; memory: string }>;

export async function benchScale(): Promise<void> {
  const [small = {}, large = {}] = SIZES.map(measure);
  const rows = Object.entries(large).map(([name, { ms, memory }]) => [
    name,
    millis(ms),
    ratio(ms, small[name]?.ms ?? 0),
    memory,
  ]);
  printTable(
    "100,000 tasks with texts of 330 characters",
    ["Command", "Time", "Against 10,000", "Peak memory"],
    rows,
  );
}

function measure(size: number): Measured {
  const source = seededProject({ done: size, pending: 0 }, giveNotes);
  const [snapshot, beads] = ["snapshot.json", "issues.jsonl"].map((name) => join(scratchFolder(), name)) as [
    string,
    string,
  ];
  writeFileSync(beads, Array.from({ length: size }, (_, index) => beadsIssue(index)).join("\n"));
  const run = (line: string, project = source, exitCode = 0): Measured[string] =>
    timeAndMemory([BINARY, ...line.split(" ")], project, exitCode);
  const peer = taskwarriorWith({ done: size, pending: 0 });
  return {
    "`list --all`": run("list --all"),
    "`list --all --json`": run("list --all --json"),
    "`log --since 0`, three events a task": run("log --since 0"),
    "`snapshot export`": run(`snapshot export --file ${snapshot}`),
    "`wait --since` over one event a task, of which none matches": run(
      `wait --since ${2 * size} --label none --timeout 0`,
      source,
      5,
    ),
    "`snapshot import`": run(`snapshot import --file ${snapshot}`, emptyProject()),
    "`snapshot import` of what is already there": run(`snapshot import --file ${snapshot}`),
    "`db merge`, with ids that collide": run(
      `db merge --from ${source.db} --apply`,
      seededProject({ done: 100, pending: 20 }),
    ),
    "`import --from beads`": run(`import --from beads --file ${beads} --apply`, emptyProject()),
    ...(peer && {
      "`import --from taskwarrior`, with shorter texts": run(
        `import --from taskwarrior --file ${peer.exported} --apply`,
        emptyProject(),
      ),
      "Taskwarrior's own `task import` of those": { ms: peer.importMs, memory: "" },
    }),
  };
}

function giveNotes({ sqlite }: Connection): void {
  const setNote = sqlite.query("update tasks set note = ? where id = ?");
  for (const [id] of sqlite.query("select id from tasks").values()) setNote.run(prose(), id as number);
  sqlite.run(`update events set changes = json_set(changes, '$.note',
    json_object('from', null, 'to', (select note from tasks where id = taskId))) where kind = 'added'`);
}

function beadsIssue(index: number): string {
  const dependencies = index % 5 > 0 ? [{ type: "blocks", depends_on_id: `b-${index - 1}` }] : [];
  const times = { created_at: seedTime(index), updated_at: seedTime(index) };
  return JSON.stringify({
    id: `b-${index}`,
    title: words(6),
    description: prose(),
    status: "closed",
    close_reason: words(3),
    dependencies,
    ...times,
  });
}
