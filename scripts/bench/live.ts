import { spawnInTerminal } from "../pty";
import { BINARY } from "../scratch";
import { stop } from "../servers";
import { millis, percentile, printTable, ROUNDS } from "./measure";
import { cpuMs, residentMb } from "./processes";
import { type Project, seededProject } from "./seed";

const IDLE_MS = 30_000;

export async function benchLive(): Promise<void> {
  const project = seededProject({ done: 0, pending: 10_000 });
  printTable(
    "Live commands, with 10,000 active tasks",
    ["Measure", "Result"],
    [
      ["`wait` ends after the writer does (p95)", millis(await wakeUp(project))],
      ["`monitor` key to frame (p95)", millis(await keyToFrame(project))],
      ...(await idleCost(project)),
    ],
  );
}

async function wakeUp(project: Project): Promise<number> {
  const delays: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const waiter = Bun.spawn([BINARY, "wait"], project).exited.then(() => performance.now());
    // The spread keeps the write from falling at one point of the polling cycle.
    await Bun.sleep(100 + (round % 25));
    await Bun.spawn([BINARY, "add", "wake up"], project).exited;
    const written = performance.now();
    delays.push((await waiter) - written);
  }
  return percentile(delays, 95);
}

async function keyToFrame(project: Project): Promise<number> {
  const monitor = spawnInTerminal([BINARY, "monitor"], { ...project, cols: 160, rows: 50 });
  await Bun.sleep(1000);
  const delays: number[] = [];
  for (let round = 0; round < 200; round++) {
    const pressed = performance.now();
    monitor.type("j");
    await monitor.nextOutput();
    delays.push(performance.now() - pressed);
    await Bun.sleep(10);
  }
  await stop(monitor.child);
  return percentile(delays, 95);
}

async function idleCost(project: Project): Promise<string[][]> {
  const names = ["wait", "watch", "monitor"];
  const children = names.map(
    (name) => spawnInTerminal([BINARY, name], { ...project, cols: 160, rows: 50 }).child,
  );
  const sample = (): number[][] => children.map(({ pid }) => [cpuMs(pid), residentMb(pid)]);
  await Bun.sleep(15_000);
  const before = sample();
  await Bun.sleep(IDLE_MS);
  const rows = sample().map(([cpu = 0, memory = 0], index) => {
    const [cpuBefore = 0, memoryBefore = 0] = before[index] ?? [];
    const share = ((100 * (cpu - cpuBefore)) / IDLE_MS).toFixed(2);
    return [
      `Idle \`${names[index]}\``,
      `${share} % of a core; ${memoryBefore.toFixed(0)} → ${memory.toFixed(0)} MB`,
    ];
  });
  await Promise.all(children.map(stop));
  return rows;
}
