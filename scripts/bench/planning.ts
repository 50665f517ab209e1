import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../random";
import { BINARY, mustRun } from "../scratch";
import { interleave, millis, printTable, ROUNDS, ratio, type Trial, WARM_UP } from "./measure";
import { emptyProject, type Project, seedTime, words } from "./seed";

const SIZES = [100, 100_000];
const COMMANDS = [
  "claim --by agent1",
  "claim --order priority",
  "list --ready --limit 20",
  "list --ready --for agent1 --limit 20",
  "list --mine --by agent1 --limit 20",
  "list --parent 2",
  "inbox --by agent1",
  "show 2",
  "brief --by agent1",
];

export async function benchPlanning(): Promise<void> {
  const trials: Record<string, Trial> = {};
  for (const size of SIZES) {
    const project = treeProject(size);
    for (const line of COMMANDS) {
      // The small queue has only so many tasks to hand out.
      const rounds = line.startsWith("claim") ? Math.min(ROUNDS, 15 - WARM_UP) : ROUNDS;
      trials[`${line} ${size}`] = { project, rounds, command: () => [BINARY, ...line.split(" ")] };
    }
  }
  const timing = interleave(trials);
  const rows = COMMANDS.map((line) => {
    const [small = 0, large = 0] = SIZES.map((size) => timing(`${line} ${size}`));
    return [`\`${line}\``, millis(small), millis(large), ratio(large, small)];
  });
  printTable("Tasks in trees four deep", ["Command", "100", "100,000", "Growth"], rows);
}

/** Trees of 40, with three children to a parent. A quarter of the leaves are assigned, and a fifth under way. */
function treeProject(size: number): Project {
  const random = seededRandom(3);
  const agent = (): string => `agent${Math.floor(random() * 4)}`;
  const tasks = Array.from({ length: size }, (_, index) => {
    const place = index % 40;
    const isLeaf = place >= 13;
    const status = isLeaf && random() < 0.2 ? ["claimed", "review", "blocked", "done"][index % 4] : "pending";
    return {
      id: index + 1,
      title: words(6),
      description: words(50),
      parent: place === 0 ? null : index - place + Math.ceil(place / 3),
      // Each tree after the third waits for an earlier one, so most of the queue is not ready.
      after: place === 0 && index >= 120 && index % 400 > 0 ? [index - 39] : [],
      status,
      claimedBy: status === "pending" ? null : agent(),
      blockedBy: status === "blocked" ? ["ops", agent(), `#${index}`][index % 3] : null,
      assignee: isLeaf && random() < 0.25 ? agent() : null,
      createdAt: seedTime(index),
    };
  });
  const project = emptyProject();
  const file = join(project.cwd, "tasks.json");
  writeFileSync(file, JSON.stringify({ version: 1, tasks }));
  mustRun([BINARY, "snapshot", "import", "--file", file], project);
  return project;
}
