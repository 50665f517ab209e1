import fs from "node:fs";
import { dirname } from "node:path";
import { CONFIG_VERSION } from "../../config/config-file";
import {
  type AgentConnection,
  type Connections,
  connectionsFile,
  connectionsOf,
  projectKey,
  readConnections,
} from "../../config/connections";
import { isHomeOrTop, type Paths, remoteOf, type Settings } from "../../config/settings";
import { lockWait } from "../../db/connection";
import { lockedOut } from "../../db/failures";
import { makeFolderFor } from "../../db/folder";
import { takeLock } from "../../db/lock";
import { invalid, PigeonError } from "../../errors";
import { subset } from "../../lib/collections";
import { isSameFile } from "../../lib/file-system";
import { AGENT_NAMES, AGENT_TITLES, type AgentName } from "../../model";
import { type FileChange, type LeftAlone, writeChange } from "./files";
import { hasServer, LAYOUTS, planFiles, sandboxFolder, settingIn, sharingServer } from "./plan";

export interface SetupReport {
  agents: AgentName[];
  applied: boolean;
  files: Pick<FileChange, "path" | "changes">[];
  leftAlone: LeftAlone[];
  /** What the person must still approve or do. */
  todo: string[];
}

export interface SetupRequest {
  agent?: AgentName;
  mcp?: boolean;
  remove?: boolean;
  dryRun?: boolean;
}

export function setUp(request: SetupRequest & { agents: AgentName[] }, settings: Settings): SetupReport {
  const file = connectionsFile(settings);
  if (!request.dryRun) makeFolderFor(file);
  // Set-ups of several projects edit the same files.
  using lock = request.dryRun ? undefined : takeLock(`${file}.lock`, lockWait.ms);
  if (lock === null) throw lockedOut(file);
  const before = readConnections(settings);
  const { agents } = request;
  const project = projectKey(settings);
  const isReplaced = (old: AgentConnection): boolean => old.project === project && agents.includes(old.agent);
  const isForeign = (agent: AgentName): boolean =>
    sharingServer(agent, before, settings).length === 0 && hasServer(agent, settings);
  const foreign = request.mcp && !request.remove ? agents.filter(isForeign) : [];
  const added = (request.remove ? [] : agents).map((agent) => {
    const had = before.connections.some((old) => isReplaced(old) && old.agent === agent && old.mcp);
    return { agent, project, mcp: had || (request.mcp === true && !foreign.includes(agent)) };
  });
  const after: Connections = {
    command: request.remove ? before.command : ownCommand(),
    connections: [...before.connections.filter((old) => !isReplaced(old)), ...added].sort((a, b) =>
      a.project + a.agent < b.project + b.agent ? -1 : 1,
    ),
  };
  const { files, leftAlone } = planFiles({ agents, before, after, paths: settings });
  if (
    !Bun.deepEquals(before.connections, after.connections) ||
    (added.length > 0 && !Bun.deepEquals(before, after))
  ) {
    const text =
      after.connections.length > 0
        ? `${JSON.stringify({ version: CONFIG_VERSION, ...after }, null, 2)}\n`
        : "";
    // The list is written first and cleared last, so that whatever is in the files can be taken out again.
    const change = {
      path: file,
      text,
      changes: [`${request.remove ? "remove" : "add"} ${dirname(project)}`],
    };
    if (request.remove) files.push(change);
    else files.unshift(change);
  }
  if (!request.dryRun) files.forEach(writeChange);
  return {
    agents,
    applied: !request.dryRun,
    files: files.map((change) => subset(change, ["path", "changes"])),
    leftAlone,
    todo: request.remove ? [] : stillToDo(agents, foreign, settings),
  };
}

export function hooksAreOff(agent: AgentName): string | undefined {
  const { settingsFile, hooksOff } = LAYOUTS[agent]();
  const [path, value] = hooksOff;
  return settingIn(settingsFile, path) === value
    ? `${path.join(".")} in ${settingsFile} switches all hooks off.`
    : undefined;
}

/** Refuses what cannot be set up, before anything is made. */
export function chosenAgents({ agent, remove }: SetupRequest, paths: Paths): AgentName[] {
  if (!remove && isHomeOrTop(dirname(projectKey(paths))))
    throw invalid(
      `${dirname(projectKey(paths))} is not a project.`,
      "Run `pigeon setup` in the project that the agents work on.",
    );
  if (agent) return [agent];
  if (remove) return connectionsOf(paths).map((connection) => connection.agent);
  const installed = AGENT_NAMES.filter((name) => Bun.which(name) || fs.existsSync(LAYOUTS[name]().home));
  if (installed.length > 0) return installed;
  throw new PigeonError(
    "not_found",
    "None of Claude Code, Codex and Gemini CLI is installed here.",
    "Name one to set it up all the same, as in `pigeon setup claude`.",
  );
}

/** By its whole path, since an agent that a desktop starts may have another PATH. A link on the PATH outlasts an upgrade. */
function ownCommand(): string[] {
  const isScript = fs.existsSync(Bun.main) && !Bun.main.includes("$bunfs");
  const own = isScript ? Bun.main : process.execPath;
  const onPath = Bun.which("pigeon");
  const program = onPath && isSameFile(onPath, own) ? onPath : own;
  return isScript ? [process.execPath, "--no-env-file", "--config=/dev/null", program] : [program];
}

function stillToDo(
  agents: readonly AgentName[],
  foreign: readonly AgentName[],
  settings: Settings,
): string[] {
  const general = [
    !Bun.which("pigeon") && "Put `pigeon` on the PATH, where the agents' commands look for it.",
    remoteOf(settings)
      ? "A sandbox with no network cannot reach the server. Use --mcp there, since MCP servers run outside it."
      : !sandboxFolder(settings) &&
        `To use the queue from a sandbox, allow ${dirname(settings.db.value)} there yourself.`,
    "Restart any session that is open.",
  ];
  const own = agents.flatMap((agent) => {
    const { approvals, mcp } = LAYOUTS[agent]();
    const server =
      foreign.includes(agent) &&
      `${mcp.file} has a pigeon server that setup did not make. Remove it and run this again to replace it.`;
    return [...approvals, hooksAreOff(agent), server].flatMap((text) =>
      text ? `${AGENT_TITLES[agent]}: ${text}` : [],
    );
  });
  return [...own, ...general.filter((text) => text !== false)];
}
