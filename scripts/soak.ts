import { Database, SQLiteError } from "bun:sqlite";
import { deepStrictEqual, ok } from "node:assert";
import { join } from "node:path";
import type { Activity } from "../src/db/schema/events";
import type { Failure } from "../src/errors";
import type { Task } from "../src/model";
import { buildBinary } from "./build";
import { connectMcp } from "./mcp-client";
import { seededRandom } from "./random";
import { BINARY, type Env, isolatedEnv, mustRun, scratchFolder } from "./scratch";
import { startServer, stop } from "./servers";

/** CLI, remote and MCP workers share one queue while processes are killed, and the checkout is cleaned, at random. */

type Step =
  | ["add", title: string]
  | ["claim"]
  | ["comment", id: number, text: string]
  | ["done", id: number]
  | ["mine"];
type Reply = { task?: Task; alreadyDone?: true; tasks?: Task[]; error?: Failure };
/** Null when the process died before it answered. */
type Send = (step: Step) => Promise<Reply | null>;
type Place = { cwd: string; env: Env };

/** An MCP reply has no time, so its write is known by its kind. */
const EVENTS: Record<string, string> = { add: "added", claim: "claimed", comment: "commented", done: "done" };
const WORKERS_OF_EACH_KIND = 3;
/** The failures that these faults may rightly cause. */
const EXPECTED = ["network", "unconfirmed", "nothing_to_claim"];

export async function soak(
  seconds: number,
  seed = 1,
): Promise<Record<"acknowledged" | "kills" | "cleans" | "unconfirmed" | "tasks", number>> {
  const cwd = scratchFolder();
  const local = { cwd, env: isolatedEnv(cwd) };
  mustRun(["git", "init", "--quiet"], local);
  mustRun([BINARY, "init"], local);
  let unconfirmed = 0;
  const random = seededRandom(seed);
  const deadline = Date.now() + seconds * 1000;
  const victims = new Set<() => void>();
  const acknowledged: string[] = [];
  const holders = new Map<number, string>();
  let server = await startServer([BINARY, "serve", "--port", "0", "--json"], local);
  const remote = { cwd, env: { ...local.env, PIGEON_URL: server.url } };

  const work = async (by: string, send: Send): Promise<void> => {
    const attempt = async (step: Step): Promise<Reply | null> => {
      const reply = await send(step);
      ok(!reply?.error || EXPECTED.includes(reply.error.code), `${by} ${step}: ${reply?.error?.message}`);
      if (reply?.error?.code === "unconfirmed") unconfirmed++;
      if (reply?.task && !reply.alreadyDone)
        acknowledged.push(`${reply.task.id} ${reply.task.updatedAt ?? EVENTS[step[0]]} ${by}`);
      return reply;
    };
    for (let round = 0; Date.now() < deadline; round++) {
      await attempt(["add", `${by} ${round}`]);
      const claimed = (await attempt(["claim"]))?.task;
      // After a kill the worker looks for a claim that it was never told of.
      for (const { id } of claimed ? [claimed] : ((await attempt(["mine"]))?.tasks ?? [])) {
        ok((holders.get(id) ?? by) === by && !(claimed && holders.has(id)), `task ${id} was held twice`);
        holders.set(id, by);
        await attempt(["comment", id, `note ${round}`]);
        await attempt(["done", id]);
      }
    }
  };

  let kills = 0;
  const killAtRandom = async (): Promise<void> => {
    for (; Date.now() < deadline; kills++) {
      await Bun.sleep(random() * 200);
      if (random() < 0.1) {
        server.child.kill("SIGKILL");
        await server.child.exited;
        server = await startServer([BINARY, "serve", "--port", new URL(server.url).port, "--json"], local);
      } else {
        [...victims][Math.floor(random() * victims.size)]?.();
      }
    }
  };

  let cleans = 0;
  const cleanAtRandom = async (): Promise<void> => {
    for (; Date.now() < deadline; cleans++) {
      await Bun.sleep(random() * 1000);
      // It fails when a command is already putting the folder back.
      await Bun.spawn(["git", "clean", "-ffdxq"], { ...local, stderr: "ignore" }).exited;
    }
  };

  // A long read, as by an export or a `sqlite3` shell, holds writes back in the log.
  const readAtRandom = async (): Promise<void> => {
    while (Date.now() < deadline) {
      await Bun.sleep(random() * 4000);
      await holdRead(join(cwd, ".pigeon", "pigeon.db"), random() * 1000);
    }
  };

  const workers = Array.from({ length: WORKERS_OF_EACH_KIND }, (_, n) => [
    work(`cli${n}`, overCli(local, `cli${n}`, victims)),
    work(`remote${n}`, overCli(remote, `remote${n}`, victims)),
    overMcp(local, `mcp${n}`, victims, work),
  ]);
  await Promise.all([...workers.flat(), killAtRandom(), cleanAtRandom(), readAtRandom()]).finally(() =>
    stop(server.child),
  );
  return {
    acknowledged: acknowledged.length,
    kills,
    cleans,
    unconfirmed,
    tasks: verify(local, acknowledged),
  };
}

async function holdRead(db: string, ms: number): Promise<void> {
  try {
    using reader = new Database(db, { readonly: true });
    reader.run("begin; select count(*) from tasks");
    await Bun.sleep(ms);
  } catch (error) {
    // The file may be between a clean and its return.
    if (!(error instanceof SQLiteError)) throw error;
  }
}

/** Checks the queue against what the workers were told, and returns the number of tasks. */
function verify(place: Place, acknowledged: readonly string[]): number {
  const read = <T>(...args: string[]): T => JSON.parse(mustRun([BINARY, ...args, "--json"], place));
  const { events } = read<{ events: Activity[] }>("log", "--since", "0");
  const { tasks } = read<{ tasks: Task[] }>("list", "--all");
  const recorded = new Set(
    events.flatMap(({ taskId, at, kind, by }) => [at, kind].map((mark) => `${taskId} ${mark} ${by}`)),
  );
  deepStrictEqual(
    acknowledged.filter((write) => !recorded.has(write)),
    [],
    "acknowledged writes are missing",
  );
  const histories = Map.groupBy(events, ({ taskId }) => taskId);
  for (const { id, status } of tasks) {
    const moves = histories.get(id)?.flatMap(({ changes }) => changes.status?.to ?? []);
    const life = ["pending", "claimed", "done"];
    deepStrictEqual(moves, life.slice(0, life.indexOf(status) + 1), `the history of task ${id}`);
  }
  deepStrictEqual(new Set(tasks.map(({ title }) => title)).size, tasks.length, "a write was applied twice");
  ok(read<{ ok: boolean }>("doctor").ok, "the database is damaged");
  return tasks.length;
}

function overCli(place: Place, by: string, victims: Set<() => void>): Send {
  return async (step) => {
    const args = step[0] === "mine" ? ["list", "--claimed-by", by] : [...step.map(String), "--by", by];
    const child = Bun.spawn([BINARY, ...args, "--json"], { ...place, stderr: "ignore" });
    const kill = (): void => child.kill("SIGKILL");
    victims.add(kill);
    const [out] = await Promise.all([new Response(child.stdout).text(), child.exited]);
    victims.delete(kill);
    return out.endsWith("\n") ? JSON.parse(out) : null;
  };
}

/** Runs `work` over an MCP server that is started again whenever it has been killed. */
async function overMcp(
  place: Place,
  by: string,
  victims: Set<() => void>,
  work: (by: string, send: Send) => Promise<void>,
): Promise<void> {
  const start = (): ReturnType<typeof connectMcp> => connectMcp([BINARY, "mcp"], { ...place, name: by });
  let server = await start();
  const kill = (): void => {
    victims.delete(kill);
    process.kill(server.transport.pid ?? Number.NaN, "SIGKILL");
  };
  victims.add(kill);
  await work(by, async ([verb, first, text]) => {
    const [tool, params] = {
      add: ["createCard", { title: first, intent: "soak" }],
      claim: ["claimTask", {}],
      comment: ["addComment", { cardId: first, text }],
      done: ["moveCard", { cardId: first, to: "done", intent: "soak" }],
      mine: ["listTasks", { claimedBy: by }],
    }[verb];
    try {
      // An agent thinks between calls; without this the MCP workers would starve the others.
      await Bun.sleep(20);
      return (await server.client.callTool({ name: "runTool", arguments: { tool, params } }))
        .structuredContent as Reply;
    } catch (error) {
      if (victims.has(kill)) throw error;
      server = await start();
      victims.add(kill);
      return null;
    }
  });
  victims.delete(kill);
  await server.client.close();
}

if (import.meta.main) {
  await buildBinary();
  const { acknowledged, kills, cleans, unconfirmed, tasks } = await soak(Number(process.argv[2] ?? 600));
  console.log(
    `${tasks} tasks, ${acknowledged} acknowledged writes, ${unconfirmed} unconfirmed, ${kills} kills and ${cleans} cleans: none held twice, none lost, database sound.`,
  );
}
