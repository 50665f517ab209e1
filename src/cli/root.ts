import { defineCommand, type SubCommandsDef } from "citty";

/** Every command, under its heading in `--help`. Each loads only when it is run. */
export const SECTIONS: Record<string, SubCommandsDef> = {
  Tasks: {
    add: async () => (await import("./tasks/edit")).add,
    claim: async () => (await import("./tasks/moves")).claim,
    update: async () => (await import("./tasks/edit")).update,
    block: async () => (await import("./tasks/moves")).block,
    release: async () => (await import("./tasks/moves")).release,
    submit: async () => (await import("./tasks/moves")).submit,
    done: async () => (await import("./tasks/moves")).done,
    cancel: async () => (await import("./tasks/moves")).cancel,
    reopen: async () => (await import("./tasks/moves")).reopen,
  },
  "Looking around": {
    status: async () => (await import("./queue")).status,
    inbox: async () => (await import("./inbox")).inbox,
    list: async () => (await import("./tasks/list")).list,
    show: async () => (await import("./tasks/list")).show,
    search: async () => (await import("./search")).search,
    labels: async () => (await import("./tasks/list")).labels,
    log: async () => (await import("./events")).log,
  },
  Sessions: {
    brief: async () => (await import("./handoffs")).brief,
    plan: async () => (await import("./tasks/edit")).plan,
    comment: async () => (await import("./tasks/edit")).comment,
    decision: async () => (await import("./decisions")).decision,
    handoff: async () => (await import("./handoffs")).handoff,
    "sync-git": async () => (await import("./commits")).syncGit,
    mcp: async () => (await import("./mcp")).mcp,
  },
  "Working together": {
    who: async () => (await import("./agents/who")).who,
    message: async () => (await import("./messages")).message,
    wait: async () => (await import("./changes/wait")).wait,
    watch: async () => (await import("./changes/live")).watch,
    monitor: async () => (await import("./changes/live")).monitor,
    board: async () => (await import("./board")).board,
    serve: async () => (await import("./serve")).serve,
  },
  "Moving queues": {
    snapshot: async () => (await import("./transfer/snapshot")).snapshot,
    db: async () => (await import("./transfer/db")).db,
    import: async () => (await import("./transfer/import")).importTracker,
  },
  "Set-up": {
    setup: async () => (await import("./agents/setup")).setup,
    hook: async () => (await import("./agents/hook")).hook,
    init: async () => (await import("./queue")).init,
    config: async () => (await import("./config")).config,
    whoami: async () => (await import("./queue")).whoami,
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

export const root = defineCommand({
  meta: {
    description: "A task queue that people and coding agents share through one SQLite file",
    examples: [
      'pigeon add "Fix the flaky login test" --priority high',
      "pigeon claim --by codex",
      "pigeon done 1 --by codex",
      "pigeon list --all",
    ],
  },
  subCommands: Object.assign(
    { complete: async () => (await import("./completion")).complete },
    ...Object.values(SECTIONS),
  ),
});
