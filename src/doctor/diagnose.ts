import { version } from "../../package.json";
import { connect } from "../client/connect";
import { LocalQueue, queueFileAt } from "../client/local";
import { RemoteQueue } from "../client/remote";
import { sandboxHint } from "../client/sandbox";
import type { Client } from "../commands/client";
import { findDrift } from "../commands/queue/derived";
import { listTasks } from "../commands/tasks/list";
import { detectAgent } from "../config/agent";
import { configKeyFor, readConfig, readConfigFile } from "../config/config-file";
import { CONFIG_KEY_NAMES } from "../config/keys";
import {
  findPaths,
  loadSettings,
  type Paths,
  remoteOf,
  type Settings,
  settingsIfValid,
} from "../config/settings";
import { type Notify, quote } from "../errors";
import { didYouMean } from "../lib/suggest";
import { idList } from "../model";
import { checkAgents } from "./agents";
import { attempt, type Finding, passed, problem, warning } from "./finding";
import { checkProtection } from "./protection";
import { checkDatabase, checkStrayQueues, checkSync, checkWriteAccess } from "./storage";

export interface Diagnosis {
  ok: boolean;
  paths: Paths;
  /** Null when the configuration cannot be read; the findings say why. */
  settings: Settings | null;
  findings: Finding[];
}

export async function diagnose(onNotice: Notify): Promise<Diagnosis> {
  const paths = findPaths(onNotice);
  const settings = settingsIfValid(onNotice);
  const remote = settings && remoteOf(settings);
  const findings = [
    ...(await checkConfig(paths)),
    ...(await (remote
      ? attempt("remote", () => checkRemote(remote, settings))
      : checkStorage(paths, onNotice))),
  ];
  if (settings && findings.every(isSurvivable)) {
    const client = await connect({ settings, onNotice });
    // It is the server's own `doctor` that checks a remote queue's storage.
    if (client instanceof LocalQueue)
      findings.push(...(await attempt("stored counts", () => checkDrift(client))));
    findings.push(...(await attempt("stale claims", () => checkClaims(client, settings))));
    findings.push(...(await attempt("agents", () => checkAgents(client, settings))));
    client.close();
    findings.push(...(await attempt("protection", () => checkProtection(paths, remote !== null))));
  }
  return { ok: findings.every(isSurvivable), paths, settings, findings };
}

async function checkStorage(paths: Paths, onNotice: Notify): Promise<Finding[]> {
  const db = paths.db.value;
  const agent = detectAgent();
  const access = await attempt("write access", () => checkWriteAccess(db));
  // In an agent's sandbox the other checks would only fail for the same reason, and advise a second queue.
  if (agent && !access.every(isSurvivable))
    return access.map((finding) => ({ ...finding, fix: sandboxHint(db, agent) }));
  return [
    ...(await attempt("database", () => checkDatabase(queueFileAt(paths, onNotice)))),
    ...access,
    ...(await attempt("other queues", () => checkStrayQueues(paths.db))),
    ...(await attempt("sync", () => checkSync(db))),
  ];
}

async function checkConfig(paths: Paths): Promise<Finding[]> {
  const findings = [
    ...(await attempt("config", () => checkConfigFile(paths.userConfig))),
    ...(await attempt("config", () => checkConfigFile(paths.projectConfig))),
  ];
  if (!findings.every(isSurvivable)) return findings;
  const variables = await attempt("config", async () => {
    loadSettings({}, () => {});
    return findings.length > 0 ? [] : [passed("config", "Files and variables are valid.")];
  });
  return [...findings, ...variables];
}

function checkConfigFile(path: string): Finding[] {
  readConfig(path);
  return Object.keys(readConfigFile(path))
    .filter((key) => key !== "version" && !configKeyFor(key))
    .map((key) =>
      warning(
        "config",
        `${path} has the unknown key ${quote(key)}.`,
        `${didYouMean(key, CONFIG_KEY_NAMES)}Rename or remove it.`,
      ),
    );
}

function checkDrift(queue: LocalQueue): Finding[] {
  const { counts, tasks } = queue.read((connection) =>
    connection.transaction("read", () => findDrift(connection)),
  );
  const faults = [
    ...(counts.length > 0 ? [`The count of ${counts.join(", ")} tasks is wrong.`] : []),
    ...(tasks.length > 0
      ? [`The readiness of ${idList(tasks)} does not follow from the prerequisites and children.`]
      : []),
  ];
  if (faults.length === 0) return [passed("stored counts", "Counts and readiness agree with the tasks.")];
  return [problem("stored counts", faults.join(" "), "Run `pigeon db rebuild`.")];
}

async function checkClaims(client: Client, settings: Settings): Promise<Finding[]> {
  const { tasks } = await client.call(listTasks, { stale: true });
  if (tasks.length === 0) return [passed("stale claims", "None.")];
  const fix = `Ask their owners, or return them to pending with \`pigeon release --stale ${settings.staleAfter.value}\`.`;
  return [warning("stale claims", `No recent activity on ${idList(tasks.map((task) => task.id))}.`, fix)];
}

function isSurvivable(finding: Finding): boolean {
  return finding.level !== "problem";
}

/** Each way of failing has its own error: unreachable, wrong token, not Pigeon, another protocol. */
async function checkRemote(url: string, settings: Settings): Promise<Finding[]> {
  const server = await new RemoteQueue(url, { settings }).health();
  if (server.version === version) return [passed("remote", `${url} answers, with Pigeon ${version}.`)];
  const message = `Version mismatch: ${url} runs Pigeon ${server.version} and this is ${version}.`;
  return [warning("remote", message, "Run the same Pigeon version on both machines.")];
}
