import { expect, setDefaultTimeout, test } from "bun:test";
import { OPERATIONS } from "../src/commands/table";
import { hookOf } from "./support/agents";
import { startBoard } from "./support/board";
import { agent } from "./support/mcp";
import { PIGEON, project, range, TIMEOUT_MS } from "./support/project";
import { mockServer, serving } from "./support/server";

setDefaultTimeout(TIMEOUT_MS);

const SCENARIO = [
  ["init"],
  ["add", "2026-01-01", "--note", "2026-01-01T10:00:00.000Z", "--labels", "true,12", "--by", "null"],
  ["add", "null", "--url", "https://example.com/?a=1&b=%20", "--priority", "urgent"],
  ["add", '🐦 {"a": 1} 日本語', "--note", "line\r\nbreak \x1b[0m", "--intent", "42"],
  ["claim", "--by", "codex"],
  ["claim", "1", "--by", "claude"],
  ["update", "1", "--note", "", "--title", "007"],
  ["update", "1"],
  ["block", "1", "--note", "false", "--blocked-by", "Jan 5 2026", "--by", "codex"],
  ["release", "1", "--by", "claude"],
  ["release", "1"],
  ["done", "2"],
  ["reopen", "2"],
  ["show", "1"],
  ["show", "99"],
  ["list", "--all", "--columns", "id,title,note,labels"],
  ["log"],
  ["message", "add", "@claude 2026-01-01", "--by", "codex"],
  ["message", "reply", "1", "null", "--by", "claude"],
  ["wait", "--by", "claude", "--timeout", "0"],
  ["wait", "--by", "claude", "--timeout", "20"],
  ["wait", "--since", "3", "--status", "claimed"],
  ["message", "ack", "1", "--by", "claude"],
  ["message", "resolve", "2"],
  ["message", "reopen", "2"],
  ["message", "resolve", "2"],
  ["message", "list", "--all", "--by", "claude"],
  ["add", "--file", "plan.md", "--dry-run", "--in-order"],
  ["add", "--file", "plan.md", "--after", "2", "--labels", "true"],
  ["update", "2", "--after", "4"],
  ["claim", "--wait", "--label", "true", "--order", "priority"],
  ["claim", "--wait", "--label", "true", "--timeout", "20"],
  ["release", "--stale", "0"],
  ["done", "2"],
  ["search", "2026-01-01"],
  ["labels"],
  ["db", "rebuild"],
  ["update", "3", "--add-label", "null", "--add-after", "1"],
  ["update", "3", "--remove-after", "1", "--if-unchanged", "2026-01-01"],
  ["comment", "1", "null"],
  ["plan", "1", "--step", "2026-01-01", "--accept", "true"],
  ["decision", "add", "0", "--task", "1"],
  ["decision", "list"],
  ["handoff", "save", "--summary", "2026-01-01", "--next", "null"],
  ["sync-git"],
  ["handoff", "edit", "1", "--finding", "[]"],
  ["handoff", "list"],
  ["handoff", "show"],
  ["brief", "--by", "claude"],
  ["handoff", "delete", "1"],
  ["add", "child", "--parent", "3", "--for", "codex", "--description", "null"],
  ["claim", "6", "--by", "codex"],
  ["plan", "1", "--check", "1"],
  ["submit", "6", "--by", "codex", "--note", "@claude null"],
  ["inbox", "--by", "claude"],
  ["reopen", "6", "--by", "claude"],
  ["wait", "--task", "6", "--by", "codex", "--timeout", "0"],
  ["log", "--since", "1h", "--task", "6"],
  ["done", "3"],
  ["show", "3", "6"],
  ["done", "3", "6"],
  ["reopen", "3"],
  ["cancel", "3", "--duplicate-of", "1"],
  ["cancel", "3", "6"],
  ["release", "1", "3"],
  ["update", "1", "3", "--parent", ""],
  ["release", "--gone"],
  ["who"],
  ["status", "--by", "codex"],
];

/** Takes out what rightly differs between two queues: uids, times and where they are. */
function comparable(result) {
  return JSON.stringify(result)
    .replace(/(uid\W+)\w{13}/g, "$1UID")
    .replace(/(?!2026-01-01)\d{4}-\d\d-\d\dT[\d:.]+Z/g, "TIME")
    .replace(/ \(at http[^)]+\)|Created a new queue at [^\\]+\\n/g, "")
    .replace(/(\\")?http:\/\/127[\d.:]+(\\")?|(?<=remote\\":)null|\/[\w/.-]+pigeon\.db/g, "PLACE");
}

test.each([[[]], [["--json"]]])(
  "every operation gives the same output, errors and exit code remotely %j",
  async (flags) => {
    const local = project();
    const host = project();
    const server = await serving(host);
    const called = new Set();
    const relay = mockServer((request) => {
      const { pathname } = new URL(request.url);
      called.add(pathname === "/changes" ? "listChanges" : pathname.split("/").at(-1));
      return fetch(server.url + pathname, request);
    });
    const remote = local.with(server.clientOf(relay).env);
    local.git("commit", "--allow-empty", "-m", "Fix #1", "--date", "2099-01-01T00:00:00Z");
    local.write("plan.md", "- [ ] 2026-01-01\n- [x] null\n");
    for (const step of SCENARIO) {
      const [here, there] = await Promise.all([local, remote].map((p) => p.start(...flags, ...step).ended));
      expect(`${step}: ${comparable(there)}`).toBe(`${step}: ${comparable(here)}`);
    }
    for (const p of [local, remote]) await p.start("requirements").ended;
    const unread = (p) =>
      Bun.spawn(["bash", "-c", `${PIGEON.join(" ")} claim --wait > /dev/full`], {
        cwd: p.cwd,
        env: p.env,
        stderr: "ignore",
      }).exited;
    expect([await unread(local), await unread(remote)]).toEqual([1, 1]);
    const move = async (p) =>
      comparable(await (await agent(p, "ana")).raw("moveCard", { cardId: 1, to: "blocked", intent: "null" }));
    expect(await move(remote)).toBe(await move(local));
    const hooks = async (p) => {
      await p.start("setup", "claude").ended;
      const replies = [await hookOf(p, "claude", "SessionStart")];
      await p.start("message", "add", "@claude hello").ended;
      await p.start("add", "Busy", "--paths", "src", "--for", "ana").ended;
      await p.start("claim", "--by", "ana").ended;
      const edit = { tool_name: "Write", tool_input: { file_path: "src/a.ts" } };
      replies.push(await hookOf(p, "claude", "PostToolUse", edit));
      for (const event of ["PostToolUse", "SessionEnd"]) replies.push(await hookOf(p, "claude", event));
      return comparable([
        replies,
        JSON.parse((await p.start("doctor", "--json").ended).out).findings.find(
          ({ check }) => check === "claude",
        ),
      ]);
    };
    expect(await hooks(remote)).toBe(await hooks(local));
    const fromBoard = async (p) => {
      const { url } = await startBoard(p, "--no-open", "--by", "ana");
      const call = async (operation, input) => {
        const headers = { authorization: `Bearer ${url.hash.slice(1)}`, "content-type": "application/json" };
        const request = { method: "POST", headers, body: JSON.stringify({ input }) };
        return (await fetch(`${url.origin}/operations/${operation}`, request)).json();
      };
      const { id } = (await call("addTask", { title: "Undone" })).task;
      const movedAt = (await call("claimTask", { id })).task.updatedAt;
      return comparable([await call("undoMove", { id, movedAt }), await call("listColumns", {})]);
    };
    expect(await fromBoard(remote)).toBe(await fromBoard(local));
    const long = range(2501).map((n) => ({
      id: 100 + n,
      title: `t${n}`,
      body: `m${n}`,
      createdAt: "2026-01-01",
    }));
    const file = local.write("long.json", JSON.stringify({ version: 1, tasks: long, messages: long }));
    for (const p of [local, host]) p.ok("snapshot", "import", "--file", file);
    for (const step of [["list"], ["log", "--since", "0"], ["message", "list"]]) {
      const [here, there] = await Promise.all([local, remote].map((p) => p.start(...flags, ...step).ended));
      expect(comparable(there)).toBe(comparable(here));
    }
    expect([...called].sort()).toEqual([...OPERATIONS.keys(), "health"].sort());
  },
);

test("every operation is in the table that the server exposes", async () => {
  const declared = [];
  for (const file of new Bun.Glob("../src/commands/**/*.ts").scanSync({
    cwd: import.meta.dir,
    absolute: true,
  })) {
    declared.push(...Object.values(await import(file)).filter((value) => value.run && value.input));
  }
  expect(declared.length).toBeGreaterThan(30);
  expect(declared.filter((operation) => OPERATIONS.get(operation.name) !== operation)).toEqual([]);
});
