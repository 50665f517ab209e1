/** Clients may start the server anywhere, often in the home folder, so it has to find its project. */

import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { queueFileAt } from "../client/local";
import { projectKey } from "../config/connections";
import { findRepository, nearestProject } from "../config/discover";
import { isHomeOrTop, remoteOf, type Settings, variable } from "../config/settings";
import { PigeonError } from "../errors";
import { hasBytes } from "../lib/file-system";

/** Claude Code's, Gemini CLI's and Cursor's. The last is a comma-separated list. */
const PROJECT_VARIABLES = ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "WORKSPACE_FOLDER_PATHS"];

/** Moves to the project that the environment names, unless this folder is in one. False if neither is so. */
export function enterNamedProject(): boolean {
  const cwd = process.cwd();
  const root = findRepository(cwd)?.checkout ?? nearestProject(cwd);
  if (root !== undefined && !isHomeOrTop(root)) return true;
  return enterFirst(
    PROJECT_VARIABLES.flatMap((name) => [variable(name) ?? [], variable(name)?.split(",") ?? []].flat()),
  );
}

export function enterRoot(roots: readonly { uri: string }[]): boolean {
  return enterFirst(
    roots.filter(({ uri }) => uri.startsWith("file:")).map(({ uri }) => Bun.fileURLToPath(uri)),
  );
}

export function refuseHomeQueue(settings: Settings): void {
  const { db } = settings;
  if (
    remoteOf(settings) ||
    db.source !== "default" ||
    queueFileAt(settings, () => {}).hasStood() ||
    hasBytes(db.value) ||
    !isHomeOrTop(dirname(projectKey(settings)))
  )
    return;
  throw new PigeonError(
    "invalid_config",
    `The MCP server was started in ${process.cwd()}, and its client named no project, so there is no queue to use.`,
    "In the client's entry for this server, set its working folder (cwd) to the project, or set PIGEON_DB to the project's .pigeon/pigeon.db.",
  );
}

function enterFirst(folders: readonly string[]): boolean {
  const folder = folders.find((path) => existsSync(path) && statSync(path).isDirectory());
  if (folder) process.chdir(folder);
  return folder !== undefined;
}
