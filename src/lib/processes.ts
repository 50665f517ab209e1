/** Tells whether a process is still running, with no help from that process. */

import fs from "node:fs";
import { systemCode } from "../errors";

/** A pid is reused, and means something only in one boot of one machine, and in one sandbox or none. */
export interface ProcessId {
  pid: number;
  started: string;
  machine: string;
  boot: string;
  sandbox: string;
}

export interface ProcessInfo {
  pid: number;
  parent: number;
  started: string;
  isDefunct: boolean;
  command(): string[];
}

const MOST_ANCESTORS = 12;

let here: Omit<ProcessId, "pid" | "started"> | undefined;

export function processId(pid: number): ProcessId | undefined {
  const info = inspect(pid);
  return info && !info.isDefunct ? { pid, started: info.started, ...place() } : undefined;
}

export function processState({
  pid,
  started,
  machine,
  boot,
  sandbox,
}: ProcessId): "running" | "gone" | "unknown" {
  if (machine !== place().machine) return "unknown";
  if (boot !== place().boot) return boot && place().boot ? "gone" : "unknown";
  if (sandbox !== place().sandbox) return "unknown";
  const info = inspect(pid);
  if (info) return info.started === started && !info.isDefunct ? "running" : "gone";
  // It may only be hidden, which a signal that is never sent tells apart.
  try {
    process.kill(pid, 0);
    return "unknown";
  } catch (error) {
    return systemCode(error) === "ESRCH" ? "gone" : "unknown";
  }
}

/** This process's parent, that one's parent, and so on. */
export function* ancestorProcesses(): Generator<ProcessInfo> {
  for (let info = inspect(process.ppid), height = 0; info && height < MOST_ANCESTORS; height++) {
    yield info;
    info = inspect(info.parent);
  }
}

function inspect(pid: number): ProcessInfo | undefined {
  if (!(pid > 0)) return undefined;
  return process.platform === "linux" ? fromProc(pid) : fromPs(pid);
}

/** The fields are those of proc_pid_stat(5), counted from the state, which follows the program's name. */
function fromProc(pid: number): ProcessInfo | undefined {
  const stat = read(`/proc/${pid}/stat`);
  if (!stat) return undefined;
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return {
    pid,
    parent: Number(fields[1]),
    started: fields[19] ?? "",
    isDefunct: fields[0] === "Z",
    command: () => read(`/proc/${pid}/cmdline`).split("\0"),
  };
}

/** For macOS. Where there is no `ps`, or a sandbox forbids it, nothing is known. */
export function fromPs(pid: number): ProcessInfo | undefined {
  const command = ["/bin/ps", "-ww", "-o", "ppid=,stat=,lstart=,command=", "-p", String(pid)];
  const line = orBlank(() => Bun.spawnSync(command, { env: { LC_ALL: "C", TZ: "UTC" } }).stdout.toString());
  const [parent, state, ...rest] = line.trim().split(/\s+/);
  if (!state) return undefined;
  const started = rest.splice(0, 5).join(" ");
  return { pid, parent: Number(parent), started, isDefunct: state.startsWith("Z"), command: () => rest };
}

function place(): NonNullable<typeof here> {
  const isLinux = process.platform === "linux";
  here ??= {
    machine: isLinux
      ? `${read("/proc/sys/kernel/hostname")} ${read("/etc/machine-id")}`
      : process.getBuiltinModule("node:os").hostname(),
    boot: read("/proc/sys/kernel/random/boot_id"),
    // A namespace's number is reused, but then its first process has another start.
    sandbox: isLinux ? `${orBlank(() => fs.readlinkSync("/proc/self/ns/pid"))} ${fromProc(1)?.started}` : "",
  };
  return here;
}

function read(path: string): string {
  return orBlank(() => fs.readFileSync(path, "utf8").trim());
}

function orBlank(look: () => string): string {
  try {
    return look();
  } catch {
    return "";
  }
}
