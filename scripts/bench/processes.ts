import { readdirSync, readFileSync } from "node:fs";
import type { Client } from "../../src/client/client";
import { connect } from "../../src/client/client";
import { loadSettings } from "../../src/config/settings";
import type { Project } from "./seed";

/** The processor time that a running process has used. Like `residentMb`, it needs Linux. */
export function cpuMs(pid: number): number {
  const threads = readdirSync(`/proc/${pid}/task`);
  const nanoseconds = threads.map((id) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, "utf8"), 10),
  );
  return nanoseconds.reduce((sum, value) => sum + value) / 1e6;
}

export function residentMb(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

export async function stop(child: Bun.Subprocess): Promise<void> {
  child.kill();
  await child.exited;
}

/** The project's queue, opened in this process. */
export async function clientOf(project: Project): Promise<Client> {
  return connect({ settings: { ...(await loadSettings({ db: project.db })), localOnly: true } });
}

export interface Server {
  url: string;
  child: Bun.Subprocess;
}

/** Starts a server that prints `{ url }` once it listens. */
export async function startServer(command: string[], { cwd, env }: Project): Promise<Server> {
  const child = Bun.spawn(command, { cwd, env, stderr: "ignore" });
  const { value } = await child.stdout.getReader().read();
  return { url: JSON.parse(new TextDecoder().decode(value)).url, child };
}
