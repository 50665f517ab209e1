import { BINARY } from "../scratch";
import { interleave, millis, printTable, ratio, type Trial } from "./measure";
import { backlogWith, taskwarriorWith } from "./peers";
import { type Size, seededProject, words } from "./seed";

const SHAPES: Record<string, Size> = {
  "100, a fifth active": { done: 80, pending: 20 },
  "10,000, a tenth active": { done: 9000, pending: 1000 },
  "100,000, a tenth active": { done: 90_000, pending: 10_000 },
  "100,000, 20 active": { done: 100_000, pending: 20 },
};
const BACKLOG_LIMIT = 10_000;
const PEER_ROUNDS = 3;

type Line = (ids: { next: number; some: number }) => string[];

/** The nearest command in each tool. `next` is the oldest active task, and `some` the newest. */
const COMMANDS: Record<string, Record<"pigeon" | "task" | "backlog", Line>> = {
  status: { pigeon: () => ["status"], task: () => ["count"], backlog: () => ["overview"] },
  list: {
    pigeon: () => ["list"],
    task: () => ["list"],
    backlog: () => ["task", "list", "--status", "To Do", "--plain"],
  },
  show: {
    pigeon: ({ some }) => ["show", `${some}`],
    task: () => ["10", "info"],
    backlog: ({ some }) => ["task", "view", `${some}`, "--plain"],
  },
  add: {
    pigeon: () => ["add", words(6)],
    task: () => ["add", "--", words(6)],
    backlog: () => ["task", "create", words(6)],
  },
  update: {
    pigeon: ({ some }) => ["update", `${some}`, "--note", words(9)],
    task: () => ["10", "annotate", "--", words(9)],
    backlog: ({ some }) => ["task", "edit", `${some}`, "--notes", words(9)],
  },
  done: {
    pigeon: ({ next }) => ["done", `${next}`],
    task: () => ["1", "done"],
    backlog: ({ next }) => ["task", "edit", `${next}`, "--status", "Done"],
  },
};

export async function benchPeers(): Promise<void> {
  const timings = Object.values(SHAPES).map((size) => {
    const projects = {
      pigeon: seededProject(size),
      task: taskwarriorWith(size)?.project,
      backlog: size.done + size.pending <= BACKLOG_LIMIT ? backlogWith(size) : null,
    };
    const trials: Record<string, Trial> = {};
    for (const [name, lines] of Object.entries(COMMANDS)) {
      for (const tool of ["pigeon", "task", "backlog"] as const) {
        const project = projects[tool];
        const command = (round: number): string[] => [
          tool === "pigeon" ? BINARY : tool,
          ...lines[tool]({ next: size.done + round + 1, some: size.done + size.pending }),
        ];
        if (project) trials[`${tool} ${name}`] = { project, command, rounds: PEER_ROUNDS };
      }
    }
    return interleave(trials);
  });
  for (const [tool, title] of Object.entries({ task: "Taskwarrior", backlog: "Backlog.md" })) {
    const cell = (name: string, timing: (trial: string) => number): string => {
      const [theirs, ours] = [timing(`${tool} ${name}`), timing(`pigeon ${name}`)];
      return Number.isNaN(theirs) ? "not run" : `${ratio(theirs, ours)} (${millis(theirs)})`;
    };
    const rows = Object.keys(COMMANDS).map((name) => [
      `\`${name}\``,
      ...timings.map((timing) => cell(name, timing)),
    ]);
    printTable(`${title}'s time as a multiple of Pigeon's`, ["Tasks", ...Object.keys(SHAPES)], rows);
  }
}
