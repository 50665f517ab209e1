import { BINARY, mustRun } from "../scratch";
import { floorTrials } from "./against-floor";
import { interleave, millis, printTable, ratio, type Trial } from "./measure";
import { seededProject, words } from "./seed";

const SIZES = [100, 100_000];

/** As Claude Code calls them once `setup` has run. This process stands for the agent. */
export async function benchAgents(): Promise<void> {
  const variables = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "bench", CLAUDE_PID: String(process.pid) };
  const columns: Record<string, string>[] = [];
  for (const done of SIZES) {
    const seeded = seededProject({ done, pending: 200 });
    const project = {
      ...seeded,
      env: {
        ...seeded.env,
        ...variables,
        XDG_CONFIG_HOME: `${seeded.cwd}/config`,
        HOME: `${seeded.cwd}/home`,
      },
    };
    mustRun([BINARY, "setup", "claude"], project);
    const of = (...args: string[]): Trial => ({ project, command: () => [BINARY, ...args] });
    const hook = (name: string): Trial => ({
      ...of("hook", "claude", "--if-set-up"),
      stdin: JSON.stringify({
        session_id: "bench",
        cwd: project.cwd,
        hook_event_name: name,
        tool_response: words(300),
      }),
    });
    const reads = { status: of("status"), "hook, with nothing to say": hook("PostToolUse"), who: of("who") };
    const writes = {
      claim: of("claim"),
      comment: of("comment", "1", words(10)),
      "hook, at a session's start": hook("SessionStart"),
    };
    const timing = interleave({ ...(await floorTrials(project)), ...reads, ...writes });
    const cell = (name: string): string =>
      `${millis(timing(name))}, ${ratio(timing(name), timing(name in reads ? "read" : "write"))}`;
    columns.push(Object.fromEntries(Object.keys({ ...reads, ...writes }).map((name) => [name, cell(name)])));
  }
  const rows = Object.keys(columns[0] ?? {}).map((name) => [
    name.replace(/^\w+/, "`$&`"),
    ...columns.map((column) => column[name] ?? ""),
  ]);
  printTable("Called by an agent, against the floor", ["Finished tasks", "100", "100,000"], rows);
}
