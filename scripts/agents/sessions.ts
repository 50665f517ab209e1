import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { AgentName } from "../../src/model";
import { type Env, mustRun } from "../scratch";
import { type Step, scriptedModel } from "./scripted-model";

/** Installs and starts the real agents. */

export interface AgentSession {
  /** The body of each request to the model so far. */
  seen: string[];
  ended: Promise<string>;
  kill(): void;
}

const PACKAGES = ["@anthropic-ai/claude-code", "@openai/codex", "@google/gemini-cli"];

/** Each flag stands for a yes that a person would give at a prompt. None widens a sandbox. */
const LAUNCH: Record<AgentName, (url: string, edits: boolean) => { args: string[]; env: Env }> = {
  claude: (url) => ({
    args: ["-p", "go", "--allowedTools", "Bash", "Write", "mcp__pigeon"],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  }),
  codex: (url, edits) => ({
    args: [
      ...["exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"],
      // Codex offers its editing tool only to a model that it knows, and MCP tools directly only to one that it does not.
      ...["--model", edits ? "gpt-5.5" : "scripted"],
      ...[
        "-c",
        'model_provider="scripted"',
        "-c",
        `model_providers.scripted={name="scripted",base_url="${url}/v1"}`,
        "go",
      ],
    ],
    env: {},
  }),
  gemini: (url) => ({
    args: ["-p", "go", "--model", "gemini-2.5-pro", "--approval-mode", "yolo"],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none", GEMINI_CLI_TRUST_WORKSPACE: "true" },
  }),
};

/** Returns the folder of their programs. */
export function installAgents(folder: string): string {
  mkdirSync(folder, { recursive: true });
  mustRun(["npm", "install", "--prefix", folder, "--ignore-scripts", ...PACKAGES]);
  const bin = join(folder, "bin");
  const programs = {
    claude: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
    codex: ".bin/codex",
    gemini: ".bin/gemini",
  };
  mkdirSync(bin, { recursive: true });
  for (const [name, path] of Object.entries(programs))
    if (!existsSync(join(bin, name))) symlinkSync(join(folder, "node_modules", path), join(bin, name));
  return bin;
}

export function startAgent(name: AgentName, place: { cwd: string; env: Env }, steps: Step[]): AgentSession {
  const model = scriptedModel(steps);
  const { args, env } = LAUNCH[name](
    model.url,
    steps.some((step) => "write" in step),
  );
  // A group of its own, since npm's launchers put the agent in a second process.
  const child = Bun.spawn([name, ...args], {
    cwd: place.cwd,
    env: { ...place.env, ...env },
    stderr: "pipe",
    detached: true,
    timeout: 120_000,
  });
  const ended = Promise.all([
    new Response(child.stdout).text(),
    new Response(child.stderr).text(),
    child.exited,
  ]).then(([out, err]) => {
    model.stop();
    return out + err;
  });
  const kill = (): void => void (child.exitCode ?? child.signalCode ?? process.kill(-child.pid, "SIGKILL"));
  process.on("exit", kill);
  return { seen: model.seen, ended, kill };
}
