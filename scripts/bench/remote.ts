import { join } from "node:path";
import { BINARY } from "../scratch";
import { post, type Server, startServer, stop } from "../servers";
import { millis, printTable, ratio } from "./measure";
import { residentMb } from "./processes";
import { floorDatabase, type Project, seededProject, words } from "./seed";

const CLIENTS = 64;
const WAITERS = 200;

export async function benchRemote(): Promise<void> {
  const project = seededProject({ done: 10_000, pending: 20 });
  const server = await startServer([BINARY, "serve", "--port", "0", "--json"], project);
  const rows = [await wakeAll(server), await throughput(project, server), await memory(server)];
  await stop(server.child);
  printTable("Server, on loopback", ["Measure", "Result"], rows);
}

async function wakeAll({ url }: Server): Promise<string[]> {
  const waiters = Array.from({ length: WAITERS }, () =>
    post(`${url}/changes`, { input: {}, waitMs: 20_000 }),
  );
  await Bun.sleep(1000);
  const start = performance.now();
  await Promise.all([addTask(url), ...waiters]);
  return [`${WAITERS} parked waiters all woken`, millis(performance.now() - start)];
}

async function throughput(project: Project, { url }: Server): Promise<string[]> {
  const bare = await startServer(
    [process.execPath, join(import.meta.dir, "bare-server.ts"), floorDatabase()],
    project,
  );
  const [floor, pigeon] = [
    await load(10_000, () => addTask(bare.url)),
    await load(10_000, () => addTask(url)),
  ];
  await stop(bare.child);
  return [
    `Writes a second, ${CLIENTS} clients`,
    `${pigeon.toFixed(0)}, ${ratio(pigeon, floor)} a bare server's ${floor.toFixed(0)}`,
  ];
}

async function memory({ url, child }: Server): Promise<string[]> {
  const samples: string[] = [];
  for (let part = 0; part < 5; part++) {
    await load(20_000, (n) =>
      n % 2 ? addTask(url) : post(`${url}/operations/listTasks`, { input: { limit: 20 } }),
    );
    samples.push(residentMb(child.pid).toFixed(0));
  }
  return ["Memory after each 20,000 of 100,000 requests", `${samples.join(", ")} MB`];
}

/** Sends `total` requests from all the clients at once, and returns the rate a second. */
async function load(total: number, send: (n: number) => Promise<void>): Promise<number> {
  let sent = 0;
  const client = async (): Promise<void> => {
    while (sent < total) await send(sent++);
  };
  const start = performance.now();
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return (total * 1000) / (performance.now() - start);
}

function addTask(url: string): Promise<void> {
  return post(`${url}/operations/addTask`, { input: { title: words(6) }, key: Bun.randomUUIDv7() });
}
