import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { buildPackage } from "../build";
import { BINARY, mustRun, ROOT, scratchFolder } from "../scratch";
import { startServer, stop } from "../servers";
import { floorTrials } from "./against-floor";
import { asAgent, hookEvent } from "./as-agent";
import { interleave, millis, printTable, ratio, type Trial } from "./measure";
import { emptyProject, type Project, seededProject, words } from "./seed";

export const SIZES = [100, 100_000];
export const SIZE_HEADINGS = SIZES.map((size) => size.toLocaleString("en"));
export const ACTIVE = 20;

/** In each round one task is added, and the oldest is claimed, updated, commented on and finished. */
const COMMANDS: Record<string, { floor: "read" | "write"; args: (id: string) => string[] }> = {
  status: { floor: "read", args: () => ["status"] },
  list: { floor: "read", args: () => ["list"] },
  show: { floor: "read", args: () => ["show", "50"] },
  add: { floor: "write", args: () => ["add", words(6), "--labels", "docs"] },
  claim: { floor: "write", args: () => ["claim"] },
  update: { floor: "write", args: (id) => ["update", id, "--note", words(12)] },
  comment: { floor: "write", args: (id) => ["comment", id, words(12)] },
  done: { floor: "write", args: (id) => ["done", id] },
  inbox: { floor: "read", args: () => ["inbox"] },
  hook: { floor: "read", args: () => ["hook", "claude", "--if-set-up"] },
};

const RELEASED = Object.keys(COMMANDS).filter((name) => name !== "inbox" && name !== "hook");

export async function benchEveryday(): Promise<void> {
  const trials: Record<string, Trial> = {};
  for (const done of SIZES) {
    const project = asAgent(seededProject({ done, pending: ACTIVE }));
    for (const [name, trial] of Object.entries({
      ...(await floorTrials(project)),
      ...trialsOf(BINARY, project, done),
    })) {
      trials[`${name} ${done}`] = trial;
    }
  }
  const timing = interleave(trials);
  const floors = ["read", "write"].map((kind) => [
    `The floor, ${kind}`,
    ...SIZES.map((size) => millis(timing(`${kind} ${size}`))),
  ]);
  const rows = Object.entries(COMMANDS).map(([name, { floor }]) => {
    const cell = (size: number): string =>
      `${millis(timing(`${name} ${size}`))}, ${ratio(timing(`${name} ${size}`), timing(`${floor} ${size}`))}`;
    return [`\`${name}\``, ...SIZES.map(cell)];
  });
  printTable("The binary against the floor", ["Finished tasks", ...SIZE_HEADINGS], [...floors, ...rows]);
}

/** The binary as a multiple of another build's time. It runs only when BASELINE names that build. */
export async function benchBaseline(): Promise<void> {
  const baseline = process.env.BASELINE;
  if (!baseline) return;
  const trials: Record<string, Trial> = {};
  // How a file came into the page cache moves its start-up by a tenth, so both are installed the same way.
  const builds = Object.entries({ before: baseline, now: BINARY }).map(([build, binary]) => {
    const copy = join(scratchFolder(), "pigeon");
    copyFileSync(binary, copy);
    return [build, copy] as const;
  });
  for (const done of SIZES) {
    // The builds may differ in their schema, so each makes its own queue.
    const snapshot = join(scratchFolder(), "snapshot.json");
    mustRun([BINARY, "snapshot", "export", "--file", snapshot], seededProject({ done, pending: ACTIVE }));
    for (const [build, pigeon] of builds) {
      const project = emptyProject();
      mustRun([pigeon, "snapshot", "import", "--file", snapshot], project);
      const own = trialsOf(pigeon, project, done);
      for (const name of RELEASED) trials[`${name} ${done} ${build}`] = own[name] as Trial;
    }
  }
  const timing = interleave(trials);
  const rows = RELEASED.map((name) => [
    `\`${name}\``,
    ...SIZES.map((size) => ratio(timing(`${name} ${size} now`), timing(`${name} ${size} before`))),
  ]);
  printTable(`The binary against ${baseline}`, ["Finished tasks", ...SIZE_HEADINGS], rows);
}

/** The installed package, and the binary as a remote client, each as a multiple of the local binary's time. */
export async function benchRoutes(): Promise<void> {
  await buildPackage();
  const columns: string[][] = [];
  for (const done of SIZES) {
    const seeded = (): Project => asAgent(seededProject({ done, pending: ACTIVE }));
    const host = seeded();
    const server = await startServer([BINARY, "serve", "--port", "0", "--json"], host);
    const routes = {
      binary: trialsOf(BINARY, seeded(), done),
      package: trialsOf(join(ROOT, "bin", "pigeon.js"), seeded(), done),
      remote: trialsOf(BINARY, { ...host, env: { ...host.env, PIGEON_URL: server.url } }, done),
    };
    const named = Object.entries(routes).flatMap(([route, trials]) =>
      Object.entries(trials).map(([name, trial]) => [`${route} ${name}`, trial]),
    );
    const timing = interleave(Object.fromEntries(named));
    await stop(server.child);
    const cell = (name: string): string =>
      ["package", "remote"]
        .map((route) => ratio(timing(`${route} ${name}`), timing(`binary ${name}`)))
        .join(", ");
    columns.push(Object.keys(COMMANDS).map(cell));
  }
  const rows = Object.keys(COMMANDS).map((name, row) => [
    `\`${name}\``,
    ...columns.map((column) => column[row] ?? ""),
  ]);
  printTable(
    "The package and the remote CLI, against the local binary",
    ["Package, remote", ...SIZE_HEADINGS],
    rows,
  );
}

function trialsOf(pigeon: string, project: Project, done: number): Record<string, Trial> {
  const trials = Object.entries(COMMANDS).map(([name, { args }]): [string, Trial] => [
    name,
    {
      project,
      command: (round) => [pigeon, ...args(String(done + round + 1))],
      stdin: name === "hook" ? hookEvent(project) : undefined,
    },
  ]);
  return Object.fromEntries(trials);
}
