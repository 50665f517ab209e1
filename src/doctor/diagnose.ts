import { connect } from "../client/connect";
import { listTasks } from "../commands/tasks/list";
import { configKeyFor, readConfig, readConfigFile } from "../config/config-file";
import { CONFIG_KEY_NAMES } from "../config/keys";
import { findPaths, loadSettings, type Paths, remoteOf, type Settings } from "../config/settings";
import { quote } from "../errors";
import { didYouMean } from "../lib/suggest";
import { idList } from "../model";
import { attempt, type Finding, passed, warning } from "./finding";
import { checkRemote } from "./remote";
import { checkDatabase, checkStrayQueues, checkSync, checkWriteAccess } from "./storage";

export interface Diagnosis {
  ok: boolean;
  paths: Paths;
  /** Null when the configuration cannot be read; the findings say why. */
  settings: Settings | null;
  findings: Finding[];
}

export async function diagnose(): Promise<Diagnosis> {
  const paths = await findPaths();
  const settings = await loadSettings().catch(() => null);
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
    await loadSettings();
    return findings.length > 0 ? [] : [passed("config", "Files and variables are valid.")];
  });
  return [...findings, ...variables];
}

async function checkConfigFile(path: string): Promise<Finding[]> {
  await readConfig(path);
  return Object.keys(await readConfigFile(path))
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
