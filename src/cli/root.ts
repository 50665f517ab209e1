import type { Group } from "./command";

/** Every command, under its heading in `--help`. Each is loaded only when it is run. */
export const SECTIONS: Record<string, Group["commands"]> = {
  Tasks: {
    add: async () => (await import("./tasks")).add,
    claim: async () => (await import("./tasks")).claim,
    update: async () => (await import("./tasks")).update,
    block: async () => (await import("./tasks")).block,
    release: async () => (await import("./tasks")).release,
    done: async () => (await import("./tasks")).done,
    reopen: async () => (await import("./tasks")).reopen,
  },
  "Looking around": {
    status: async () => (await import("./overview")).status,
    list: async () => (await import("./overview")).list,
    show: async () => (await import("./history")).show,
    log: async () => (await import("./history")).log,
  },
  "Set-up": {
    init: async () => (await import("./setup")).init,
    config: async () => (await import("./config")).config,
    whoami: async () => (await import("./setup")).whoami,
    doctor: async () => (await import("./doctor")).doctor,
  },
  Reference: {
    columns: async () => (await import("./guides")).columns,
    requirements: async () => (await import("./guides")).requirements,
    identity: async () => (await import("./guides")).identity,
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
  commands: Object.assign({}, ...Object.values(SECTIONS)),
};
