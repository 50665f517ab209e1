import { join } from "node:path";
import { BINARY, mustRun } from "../scratch";
import { type Project, words } from "./seed";

/** The project as Claude Code sees it after `setup`: from a linked worktree, with a config file. This process stands for the agent. */
export function asAgent(project: Project): Project {
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  mustRun(["git", ...identity, "commit", "--allow-empty", "--message", "Start"], project);
  mustRun(["git", "worktree", "add", "tree"], project);
  const home = { HOME: join(project.cwd, "home"), XDG_CONFIG_HOME: join(project.cwd, "config") };
  const variables = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "bench", CLAUDE_PID: String(process.pid) };
  const agent = {
    ...project,
    cwd: join(project.cwd, "tree"),
    env: { ...project.env, ...home, ...variables },
  };
  mustRun([BINARY, "config", "--by", "andrew"], agent);
  mustRun([BINARY, "setup", "claude"], agent);
  return agent;
}

/** By default, what follows a tool call that edits nothing. */
export function hookEvent({ cwd }: Project, fields: object = {}): string {
  const call = { hook_event_name: "PostToolUse", tool_name: "Bash", tool_response: words(300) };
  return JSON.stringify({ session_id: "bench", cwd, ...call, ...fields });
}
