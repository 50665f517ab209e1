import { version } from "../../package.json";
import { connect } from "../client/connect";
import { RemoteQueue } from "../client/remote";
import { listTasks } from "../commands/tasks/list";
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
import { quote } from "../errors";
import { didYouMean } from "../lib/suggest";
import { idList } from "../model";
import { attempt, type Finding, passed, warning } from "./finding";
import { checkDatabase, checkStrayQueues, checkSync, checkWriteAccess } from "./storage";

export interface Diagnosis {
  ok: boolean;
  paths: Paths;
  /** Null when the configuration cannot be read; the findings say why. */
  settings: Settings | null;
  findings: Finding[];
}

export async function diagnose(): Promise<Diagnosis> {
  const paths = findPaths();
  const settings = settingsIfValid();
  const remote = settings && remoteOf(settings);
  const findings = [
    ...(await checkConfig(paths)),
    ...(await (remote ? attempt("remote", () => checkRemote(remote, settings)) : checkStorage(paths))),
  ];
  if (settings && findings.every(isSurvivable))
    findings.push(...(await attempt("stale claims", () => checkClaims(settings))));
  return { ok: findings.every(isSurvivable), paths, settings, findings };
}

async function checkStorage(paths: Paths): Promise<Finding[]> {
  const db = paths.db.value;
  return [
    ...(await attempt("database", () => checkDatabase(db))),
    ...(await attempt("write access", () => checkWriteAccess(db))),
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
    loadSettings();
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

async function checkClaims(settings: Settings): Promise<Finding[]> {
  const client = await connect({ settings });
  const { tasks } = await client.call(listTasks, { stale: true }).finally(() => client.close());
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
