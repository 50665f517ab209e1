import type { Group } from "./command";
import * as history from "./history";
import * as overview from "./overview";
import * as tasks from "./tasks";

/** Every command, under its heading in `--help`. All but the everyday ones load only when run. */
export const SECTIONS: Record<string, Group["commands"]> = {
  Tasks: {
    add: () => tasks.add,
    claim: () => tasks.claim,
    update: () => tasks.update,
    block: () => tasks.block,
    release: () => tasks.release,
    done: () => tasks.done,
    reopen: () => tasks.reopen,
  },
  "Looking around": {
    status: () => overview.status,
    list: () => overview.list,
    show: () => history.show,
    search: async () => (await import("./search")).search,
    labels: async () => (await import("./search")).labels,
    log: () => history.log,
  },
  Sessions: {
    brief: async () => (await import("./sessions")).brief,
    plan: async () => (await import("./sessions")).plan,
    comment: async () => (await import("./sessions")).comment,
    decision: async () => (await import("./sessions")).decision,
    handoff: async () => (await import("./sessions")).handoff,
    "sync-git": async () => (await import("./sessions")).syncGit,
    mcp: async () => (await import("./mcp")).mcp,
  },
  "Working together": {
    message: async () => (await import("./messages")).message,
    wait: async () => (await import("./wait")).wait,
    watch: async () => (await import("./live")).watch,
    monitor: async () => (await import("./live")).monitor,
    board: async () => (await import("./board")).board,
    serve: async () => (await import("./serve")).serve,
  },
  "Moving queues": {
    snapshot: async () => (await import("./snapshot")).snapshot,
    db: async () => (await import("./db")).db,
    import: async () => (await import("./import")).importTracker,
  },
  "Set-up": {
    init: async () => (await import("./setup")).init,
    config: async () => (await import("./config")).config,
    whoami: async () => (await import("./setup")).whoami,
    completion: async () => (await import("./completion")).completion,
    doctor: async () => (await import("./doctor")).doctor,
  },
  Reference: {
    columns: async () => (await import("./guides")).columns,
    requirements: async () => (await import("./guides")).requirements,
    identity: async () => (await import("./guides")).identity,
    remote: async () => (await import("./guides")).remote,
    version: async () => (await import("./guides")).version,
  },
};

export const root: Group = {
  summary: "A task queue that people and coding agents share through one SQLite file",
  examples: [
    'pigeon add "Fix the flaky login test" --priority high',
    "pigeon claim --by codex",
    "pigeon done 1 --by codex",
    "pigeon list --all",
  ],
  commands: Object.assign(
    { complete: async () => (await import("./completion")).complete },
    ...Object.values(SECTIONS),
  ),
};
