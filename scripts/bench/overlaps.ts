import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Operation } from "../../src/commands/operation";
import { runOperation } from "../../src/commands/run";
import { claimTask } from "../../src/commands/tasks/claims";
import { addTask } from "../../src/commands/tasks/edit";
import { listTasks } from "../../src/commands/tasks/list";
import { finishTask } from "../../src/commands/tasks/moves";
import { emptyQueue } from "../../src/db/open";
import { PigeonError } from "../../src/errors";
import type { Fields, Input } from "../../src/input/fields";
import { seededRandom } from "../random";
import { BINARY, mustRun } from "../scratch";
import { interleave, millis, printTable, ratio, type Trial } from "./measure";
import { emptyProject, type Project, words } from "./seed";

const [WORKERS, TASKS, FOLDERS] = [8, 400, 60];
const SEEDS = [1, 2, 3, 4, 5];
export const POLICIES = ["oldest first", "claim", "claim --no-overlap"] as const;

interface Outcome {
  overlapping: number;
  finished: number;
  /** The share of the workers' time in which they had no task. */
  idle: number;
  minutes: number;
}

export async function benchOverlaps(): Promise<void> {
  const rows = [0.5, 0.75, 1].flatMap((skew) => {
    const runs = POLICIES.map((policy) => SEEDS.map((seed) => simulate({ policy, skew, seed })));
    const mean = (policy: number, key: keyof Outcome): number =>
      (runs[policy] ?? []).reduce((sum, outcome) => sum + outcome[key], 0) / SEEDS.length;
    const weights = popularity(skew);
    const share = Math.round((100 * (weights[0] ?? 0)) / weights.reduce((a, b) => a + b));
    return POLICIES.map((policy, index) => [
      index === 0 ? `${share} %` : "",
      index === 0 ? policy : `\`${policy}\``,
      `${mean(index, "overlapping").toFixed(0)}, ${ratio(mean(index, "overlapping"), mean(0, "overlapping"))}`,
      `${(100 * mean(index, "idle")).toFixed(1)} %`,
      ratio(mean(index, "minutes"), mean(0, "minutes")),
      `${mean(index, "finished")}`,
    ]);
  });
  printTable(
    "8 workers, 400 tasks and 60 folders",
    ["Tasks in the busiest folder", "Choice", "Claims that overlap", "Idle", "Time to finish", "Finished"],
    rows,
  );
  benchClaim();
}

/** Real claims in a real queue, on a clock of its own. Whether two tasks collide is judged here, by their folders. */
export function simulate(options: {
  policy: (typeof POLICIES)[number];
  skew: number;
  seed: number;
}): Outcome {
  const { policy, skew, seed } = options;
  const random = seededRandom(seed);
  using connection = emptyQueue();
  const project = { path: ":memory:", require: [], staleAfter: "4h" };
  const call = <F extends Fields, Result>(operation: Operation<F, Result>, input: Input<F>): Result =>
    runOperation({ connection, operation, input, project });
  const weights = popularity(skew);
  const tasks = Array.from({ length: TASKS }, (_, index) => {
    let left = random() * weights.reduce((a, b) => a + b);
    const folder = weights.findIndex((weight) => {
      left -= weight;
      return left < 0;
    });
    call(addTask, { title: `Task ${index + 1}`, paths: [`src/area${folder}`] });
    return { folder, minutes: 5 + random() * 50 };
  });

  const working = new Map<string, { id: number; folder: number; until: number }>();
  let [now, overlapping, claims] = [0, 0, 0];
  const take = (by: string): void => {
    const choice = policy === "oldest first" ? { id: claims + 1 } : { noOverlap: policy !== "claim" };
    try {
      const { id } = call(claimTask, { by, ...choice }).task;
      const { folder, minutes } = tasks[id - 1] as (typeof tasks)[number];
      if (working.values().some((other) => other.folder === folder)) overlapping++;
      working.set(by, { id, folder, until: now + minutes });
      claims++;
    } catch (error) {
      if (!(error instanceof PigeonError && error.code === "nothing_to_claim")) throw error;
    }
  };
  for (;;) {
    for (let worker = 0; worker < WORKERS && claims < TASKS; worker++)
      if (!working.has(`worker${worker}`)) take(`worker${worker}`);
    const [next] = [...working].sort(([, a], [, b]) => a.until - b.until);
    if (!next) break;
    now = next[1].until;
    call(finishTask, { id: next[1].id, by: next[0] });
    working.delete(next[0]);
  }
  const busy = tasks.reduce((sum, { minutes }) => sum + minutes, 0);
  const finished = call(listTasks, { status: "done" }).tasks.length;
  return { overlapping, finished, idle: 1 - busy / (WORKERS * now), minutes: now };
}

/** The folder of rank n is chosen in proportion to 1 / n^skew. */
function popularity(skew: number): number[] {
  return Array.from({ length: FOLDERS }, (_, rank) => (rank + 1) ** -skew);
}

/** The first 50 tasks are held by others. */
function benchClaim(): void {
  const shapes: Record<string, (index: number) => string[]> = {
    "No paths": () => [],
    "Two files each, in 200 folders": (index) => [
      `src/area${index % 200}/${words(1)}.ts`,
      `test/${words(1)}${index}.ts`,
    ],
    "A folder each, of 60": (index) => [`src/area${index % 60}`],
    "A glob each, in 60 folders": (index) => [`src/area${index % 60}/**/*.ts`],
    "Every one is in a held folder": (index) => [
      `src/area${index % 50}${index < 50 ? "" : `/file${index}.ts`}`,
    ],
    "Every one is in a held glob": (index) => [
      `src/area${index % 50}/${index < 50 ? "**/*" : `file${index}`}.ts`,
    ],
  };
  const trials = Object.entries(shapes).map(([name, pathsOf]): [string, Trial] => [
    name,
    { project: projectWith(pathsOf), command: () => [BINARY, "claim", "--by", "codex"] },
  ]);
  const timing = interleave(Object.fromEntries(trials));
  const rows = Object.keys(shapes).map((name) => [
    name,
    millis(timing(name)),
    ratio(timing(name), timing("No paths")),
  ]);
  printTable("`claim` with 10,000 ready tasks and 50 held", ["Paths", "Time", "Against no paths"], rows);
}

function projectWith(pathsOf: (index: number) => string[]): Project {
  const tasks = Array.from({ length: 10_050 }, (_, index) => ({
    title: words(6),
    description: words(50),
    paths: pathsOf(index),
    ...(index < 50 && { status: "claimed", claimedBy: `worker${index}` }),
  }));
  const project = emptyProject();
  const file = join(project.cwd, "tasks.json");
  writeFileSync(file, JSON.stringify({ version: 2, tasks }));
  mustRun([BINARY, "snapshot", "import", "--file", file], project);
  return project;
}
