import { expect } from "bun:test";
import { join } from "node:path";
/** Recorded from Claude Code 2.1.358, Codex 0.177.4 and Gemini CLI 0.72.0, with paths and tool output shortened. */
import EVENTS from "../fixtures/hook-events.json";
import { afterTest, PIGEON } from "./project";

/** The project as a Claude Code session's commands see it. A real process stands for the agent. */
export function claudeIn(p, id) {
  const child = Bun.spawn(["sleep", "600"]);
  const kill = () => {
    child.kill("SIGKILL");
    return child.exited;
  };
  afterTest(kill);
  return {
    ...p.with({ CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: id, CLAUDE_PID: `${child.pid}` }),
    kill,
    pid: child.pid,
  };
}

export function worktree(p, name) {
  p.git("worktree", "add", "--quiet", "-b", `b${Bun.hash(name)}`, join(p.home, name));
  return p.in(join(p.home, name));
}

export function eventOf(p, agent, name, fields = {}) {
  const recorded = EVENTS[agent].find((event) => event.hook_event_name === name);
  const { CLAUDE_CODE_SESSION_ID, CODEX_THREAD_ID, GEMINI_SESSION_ID } = p.env;
  const session_id = CLAUDE_CODE_SESSION_ID ?? CODEX_THREAD_ID ?? GEMINI_SESSION_ID ?? "session";
  return JSON.stringify({ session_id, cwd: p.cwd, ...recorded, ...fields });
}

/** The hook's reply, or null if it printed nothing. It must exit 0 and keep stderr empty. */
export async function hookOf(p, agent, name, fields = {}, flags = []) {
  const stdin = Buffer.from(eventOf(p, agent, name, fields));
  const child = Bun.spawn([...PIGEON, "hook", agent, ...flags], {
    cwd: p.home,
    env: p.env,
    stdin,
    stderr: "pipe",
  });
  const [out, err, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  expect({ err, code }).toEqual({ err: "", code: 0 });
  return out ? JSON.parse(out) : null;
}

export const contextOf = (reply) => reply?.hookSpecificOutput.additionalContext;
