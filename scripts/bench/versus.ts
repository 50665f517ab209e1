import { BINARY } from "../scratch";
import { interleave, printTable, ratio, type Trial } from "./measure";
import { backlogWith, dexWith, seedsWith, taskwarriorWith } from "./peers";
import { type Project, type Size, seededProject, words } from "./seed";

const SIZES = [100, 1000, 10_000];
const COMMANDS = ["show", "add", "list"] as const;

interface Tool {
  /** Null if it is not installed. */
  seed(size: Size): Project | null | undefined;
  /** Its nearest commands. `id` is that of the newest task. */
  lines(id: number): Record<(typeof COMMANDS)[number], string[]>;
  rounds: number;
}

const PIGEON: Tool = {
  seed: seededProject,
  lines: (id) => ({
    show: [BINARY, "show", `${id}`],
    add: [BINARY, "add", words(6)],
    list: [BINARY, "list"],
  }),
  rounds: 30,
};

const PEERS: Record<string, Tool> = {
  Seeds: {
    seed: seedsWith,
    lines: (id) => ({
      show: ["sd", "show", `t-${id}`],
      add: ["sd", "create", "--title", words(6)],
      list: ["sd", "list", "--limit", `${id}`],
    }),
    rounds: 30,
  },
  dex: {
    seed: dexWith,
    lines: (id) => ({
      show: ["dex", "show", `t-${id}`],
      add: ["dex", "create", words(6)],
      list: ["dex", "list"],
    }),
    rounds: 5,
  },
  "Backlog.md": {
    seed: backlogWith,
    lines: (id) => ({
      show: ["backlog", "task", "view", `${id}`, "--plain"],
      add: ["backlog", "task", "create", words(6)],
      list: ["backlog", "task", "list", "--status", "To Do", "--plain"],
    }),
    rounds: 3,
  },
  Taskwarrior: {
    seed: (size) => taskwarriorWith(size)?.project,
    lines: () => ({
      show: ["task", "10", "info"],
      add: ["task", "add", "--", words(6)],
      list: ["task", "list"],
    }),
    rounds: 30,
  },
};

export async function benchPeers(): Promise<void> {
  const timings = SIZES.map((size) => {
    const trials: Record<string, Trial> = {};
    for (const [name, { seed, lines, rounds }] of Object.entries({ Pigeon: PIGEON, ...PEERS })) {
      const project = seed({ done: size * 0.8, pending: size * 0.2 });
      for (const command of COMMANDS)
        if (project) trials[`${name} ${command}`] = { project, rounds, command: () => lines(size)[command] };
    }
    return interleave(trials);
  });
  const rows = Object.keys(PEERS).map((name) => [
    name,
    ...timings.map((timing) =>
      Number.isNaN(timing(`${name} show`))
        ? "not installed"
        : COMMANDS.map((command) => ratio(timing(`${name} ${command}`), timing(`Pigeon ${command}`))).join(
            ", ",
          ),
    ),
  ]);
  printTable(
    "A peer's time as a multiple of Pigeon's",
    ["`show`, `add`, `list`", ...SIZES.map((size) => size.toLocaleString("en"))],
    rows,
  );
}
