import { dirname, isAbsolute, join, resolve } from "node:path";
import type { Project } from "../commands/operation";
import type { Place } from "../db/place";
import { type Notify, PigeonError, quote } from "../errors";
import { canonical } from "../lib/file-system";
import type { CallingAgent } from "./agent";
import { parseSetting, readConfig } from "./config-file";
import {
  backupFoldersFor,
  findRepository,
  nearestProject,
  projectConfigFor,
  queueIn,
  safeFor,
} from "./discover";
import { CONFIG_KEY_NAMES, CONFIG_KEYS, type Config, type ConfigKey } from "./keys";
import { keepConfig } from "./spare-config";

export type Source = "default" | "agent" | "user" | "project" | "env" | "flag";

export interface Sourced<Value> {
  value: Value;
  source: Source;
  /** The file, variable, flag or rule that gave the value. */
  origin: string;
}

export interface Paths {
  db: Sourced<string>;
  projectConfig: string;
  userConfig: string;
  /** The folder in Git's directory that `git clean` does not reach, for a project that has one. */
  safe: string | null;
}

export type Settings = Paths & { [Key in ConfigKey]: Sourced<Config[Key]> } & {
  localOnly: boolean;
  agent: CallingAgent | null;
};

/** Command-line values, which outrank every other source. */
export type Overrides = Partial<Config> & { db?: string };

/** Null when the configuration cannot be read. */
export function settingsIfValid(onNotice: Notify): Settings | null {
  try {
    return loadSettings({}, onNotice);
  } catch {
    return null;
  }
}

/** A project config that a clean has deleted is back by the time that this returns. */
export function findPaths(onNotice: Notify, dbFlag?: string): Paths {
  const db = findQueue(dbFlag);
  const configHome = variable("XDG_CONFIG_HOME");
  // The XDG specification says to ignore a relative path.
  const base = configHome && isAbsolute(configHome) ? configHome : join(homedir(), ".config");
  const projectConfig = projectConfigFor(db.value);
  const paths = {
    db,
    projectConfig,
    userConfig: join(base, "pigeon", "config.json"),
    safe: safeFor(dirname(projectConfig)),
  };
  keepConfig(paths, onNotice);
  return paths;
}

/** Defaults < user config < project config < environment < flags. */
export function loadSettings(flags: Overrides, onNotice: Notify): Settings {
  const paths = findPaths(onNotice, flags.db);
  const user = readConfig(paths.userConfig);
  const project = readConfig(paths.projectConfig);
  const resolveKey = (key: ConfigKey): Sourced<unknown> => {
    if (flags[key] !== undefined) return { value: flags[key], source: "flag", origin: `--${key}` };
    const { variable: origin, fallback } = CONFIG_KEYS[key];
    const fromEnv = variableSetting(key);
    if (fromEnv !== undefined) return { value: fromEnv, source: "env", origin };
    if (key in project) return { value: project[key], source: "project", origin: paths.projectConfig };
    if (key in user) return { value: user[key], source: "user", origin: paths.userConfig };
    return { value: fallback, source: "default", origin: "default" };
  };
  const values = Object.fromEntries(CONFIG_KEY_NAMES.map((key) => [key, resolveKey(key)]));
  return { ...paths, ...values, localOnly: isOn("PIGEON_LOCAL_ONLY"), agent: null } as Settings;
}

function variableSetting<Key extends ConfigKey>(key: Key): Config[Key] | undefined {
  const name = CONFIG_KEYS[key].variable;
  const value = variable(name);
  return value === undefined ? undefined : (parseSetting(key, value, name) as Config[Key]);
}

/** The server that commands go to, or null when they use the local queue. */
export function remoteOf(settings: Settings): string | null {
  return settings.localOnly ? null : settings.remoteUrl.value;
}

/** The queue as a person would name it: its server's address, or its path. */
export function placeOf(settings: Settings): string {
  return remoteOf(settings) ?? settings.db.value;
}

/** Only the project's own queue has a spare. One that is named otherwise may well be meant to be thrown away. */
export function filesOf({ db: { value: db }, projectConfig, safe }: Paths): Place {
  const own = db === join(dirname(projectConfig), "pigeon.db") ? safe : null;
  let folders: string[] | undefined;
  return { db, safe: own, backupFolders: () => (folders ??= backupFoldersFor(db, own)) };
}

export function projectOf(settings: Settings): Project {
  return { path: settings.db.value, require: settings.require.value, staleAfter: settings.staleAfter.value };
}

export function expandPath(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, () => homedir()));
}

function findQueue(dbFlag?: string): Sourced<string> {
  if (dbFlag) return { value: expandPath(dbFlag), source: "flag", origin: "--db" };
  const fromEnv = variable("PIGEON_DB");
  if (fromEnv) return { value: expandPath(fromEnv), source: "env", origin: "PIGEON_DB" };
  const found = (root: string, origin: string): Sourced<string> => ({
    value: queueIn(root),
    source: "default",
    origin,
  });
  const cwd = process.cwd();
  const repository = findRepository(cwd);
  if (!repository) {
    const project = nearestProject(cwd);
    return project ? found(project, "nearest .pigeon folder") : found(cwd, "current folder");
  }
  const origin = "PIGEON_WORKTREE_LOCAL";
  if (isOn(origin)) return { value: queueIn(repository.checkout), source: "env", origin };
  return found(repository.root, "Git repository");
}

/** `node:os` reads HOME first too, but is slow to load. */
export function homedir(): string {
  return variable("HOME") ?? process.getBuiltinModule("node:os").homedir();
}

/** A blank variable counts as unset. */
export function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

function isOn(name: string): boolean {
  const value = variable(name)?.toLowerCase() ?? "0";
  if (["1", "true", "yes", "on"].includes(value)) return true;
  if (["0", "false", "no", "off"].includes(value)) return false;
  throw new PigeonError("invalid_config", `${name}: ${quote(value)} is not valid.`, "Use 1 or 0.");
}

/** A queue here would be found from every folder beneath, so none is made here unasked. */
export function isHomeOrTop(folder: string): boolean {
  return dirname(folder) === folder || canonical(folder) === canonical(homedir());
}
