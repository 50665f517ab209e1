import { BINARY } from "../scratch";
import {
  floorBinary,
  interleave,
  millis,
  peakMemory,
  printTable,
  ROUNDS,
  ratio,
  type Trial,
  WARM_UP,
} from "./measure";
import { floorDatabase, seededProject, words } from "./seed";

const SIZES = [100, 100_000];
const ACTIVE = 20;

/** In each round one task is added, and the oldest is claimed, updated and finished. */
const COMMANDS: Record<string, { writes: boolean; args: (id: string) => string[] }> = {
  status: { writes: false, args: () => ["status"] },
  list: { writes: false, args: () => ["list"] },
  show: { writes: false, args: () => ["show", "50"] },
  add: { writes: true, args: () => ["add", words(6), "--labels", "docs"] },
  claim: { writes: true, args: () => ["claim", "--by", "codex"] },
  update: { writes: true, args: (id) => ["update", id, "--note", words(12)] },
  done: { writes: true, args: (id) => ["done", id, "--by", "codex"] },
};

export async function benchEveryday(): Promise<void> {
  const floor = await floorBinary();
  const scratch = floorDatabase();
  const trials: Record<string, Trial> = {};
  for (const done of SIZES) {
    const project = seededProject({ done, pending: ACTIVE });
    trials[`read ${done}`] = { project, command: () => [floor, project.db] };
    trials[`write ${done}`] = { project, command: () => [floor, scratch, "text"] };
    for (const [name, { args }] of Object.entries(COMMANDS)) {
      trials[`${name} ${done}`] = {
        project,
        command: (round) => [BINARY, ...args(String(done + round + 1))],
      };
    }
  }
  const timing = interleave(trials);
  const rows = Object.entries(COMMANDS).map(([name, { writes }]) => [
    name,
    ...SIZES.map((size) => {
      const ms = timing(`${name} ${size}`);
      return `${millis(ms)} (${ratio(ms, timing(`${writes ? "write" : "read"} ${size}`))})`;
    }),
    ratio(timing(`${name} 100000`), timing(`${name} 100`)),
    memoryOf(trials[`${name} 100000`] as Trial),
  ]);
  const floors = ["read", "write"].map((kind) => [
    `floor, ${kind}`,
    ...SIZES.map((size) => millis(timing(`${kind} ${size}`))),
    "",
    "",
  ]);
  printTable(
    "Everyday commands",
    ["Command", "100 finished", "100,000 finished", "Growth", "Peak memory"],
    [...floors, ...rows],
  );
}

function memoryOf({ command, project }: Trial): string {
  return peakMemory(command(WARM_UP + ROUNDS), project);
}
