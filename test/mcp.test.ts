import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { agent } from "./support/mcp";
import { ids, project, projectWith, range, TIMEOUT_MS } from "./support/project";
import { serving } from "./support/server";

setDefaultTimeout(TIMEOUT_MS);

test.each(["local", "remote"])(
  "one agent briefs, works and hands off, and a second picks it up (%s)",
  async (where) => {
    const p = project();
    const place = where === "local" ? p : p.with((await serving(project())).client.env);
    const first = await agent(place, "Claude Code");
    await first.call("registerRepo");
    expect(await first.call("checkOnboarding")).toMatchObject({
      ok: true,
      by: "claude-code",
      counts: { pending: 0 },
    });
    expect((await first.call("briefMe")).brief).toContain("No handoff yet");
    await first.call("createCard", { title: "auth middleware", labels: ["auth"], intent: "from the spec" });
    await first.call("createCard", { title: "rotate tokens", after: [1], intent: "follows on" });
    await first.call("moveCard", { cardId: "#1", to: "In Progress", intent: "starting" });
    await first.call("updateCard", { cardId: 1, priority: "high", intent: "it blocks the rest" });
    await first.run("planCard", { cardId: 1, steps: ["write it, then test it"] });
    p.git("commit", "--allow-empty", "-m", "Wire up #1");
    const saved = await first.call("saveHandoff", {
      summary: "Middleware works",
      workingOn: "#1, mostly",
      nextSteps: ["rotate"],
    });
    expect(saved).toMatchObject({
      handoff: { id: 1 },
      linked: [{ taskId: 1 }],
      touched: [{ id: 1, status: "claimed" }, { id: 2 }],
    });
    expect(saved.resumePrompt).toContain("briefMe");
    await first.call("addComment", { cardId: 1, text: "one last thought" });
    expect(
      (await first.call("moveCard", { cardId: 1, to: "done", intent: "tests green" })).freed,
    ).toMatchObject([{ id: 2 }]);

    const second = await agent(place, "codex");
    const { text } = (await second.raw("briefMe")).content[0];
    for (const part of [
      "Middleware works",
      "- rotate",
      "tests green",
      "one last thought",
      "Wire up #1",
      "#2 rotate tokens (ready",
    ])
      expect(text).toContain(part);
    expect((await second.run("loadHandoff")).handoff).toMatchObject({ id: 1, workingOn: ["#1, mostly"] });
    expect((await second.run("claimTask")).task).toMatchObject({ id: 2, title: "rotate tokens" });
  },
);

test("there are exactly ten tools in at most 6,000 characters, and a handoff prompt", async () => {
  const { client } = await agent(project(), "a");
  const listed = await client.listTools();
  expect(listed.tools.map((tool) => tool.name).join(" ")).toBe(
    "briefMe saveHandoff createCard updateCard moveCard addComment registerRepo checkOnboarding getTools runTool",
  );
  expect(JSON.stringify(listed).length).toBeLessThanOrEqual(6000);
  expect((await client.getPrompt({ name: "handoff" })).messages[0].content.text).toContain("saveHandoff");
});

test("moveCard keeps each move's guarantees, and every failure is structured", async () => {
  const p = project();
  p.ok("config", "--require", "done.note", "--by", "andrew");
  const [ana, bob] = [await agent(p, "ana"), await agent(p, "bob")];
  for (const intent of [undefined, " "])
    expect((await ana.fails("createCard", { title: "a", intent })).message).toContain("intent");
  await ana.call("runTool", { tool: "createCard", params: { title: "a", intent: "i" } });
  const move = (to, more = {}) => ["moveCard", { cardId: 1, to, intent: "because", ...more }];
  await ana.call(...move("claimed"));
  for (const to of ["In Progress", "Backlog", "blocked"])
    expect((await bob.fails(...move(to))).code).toBe("conflict");
  await ana.call(...move("Blocked"));
  expect(p.json("show", "1").task).toMatchObject({ status: "blocked", note: "because" });
  expect((await ana.fails(...move("done"))).message).toContain("done.note");
  await ana.call(...move("done", { note: "n" }));
  expect((await bob.call(...move("Backlog"))).task.status).toBe("pending");
  expect(await ana.fails(...move("Icebox"))).toEqual({
    code: "invalid_input",
    message: expect.stringContaining("Icebox"),
    hint: expect.stringContaining("pending"),
  });
  expect((await ana.fails(...move("done", { cardId: 9 }))).code).toBe("not_found");
  expect((await ana.fails("runTool", { tool: "planCrd" })).hint).toContain("planCard");
  expect((await ana.fails("runTool", { tool: "listTasks", params: { limit: "two" } })).message).toContain(
    "limit",
  );
});

test("getTools gives each tool's real schema", async () => {
  const a = await agent(project(), "a");
  const { categories } = await a.call("getTools");
  for (const { name, tools } of categories) {
    expect(tools).not.toBeEmpty();
    for (const tool of (await a.call("getTools", { category: name })).tools) {
      const error = await a.fails("runTool", { tool: tool.name, params: { unheardOf: 1 } });
      expect(error.hint).toEndWith(
        `Fields: ${Object.keys(tool.inputSchema.properties).join(", ") || "none"}.`,
      );
    }
  }
  expect((await a.call("getTools", { tool: "planCard" })).tools[0].inputSchema).toMatchObject({
    required: ["cardId"],
    additionalProperties: false,
  });
});

test("long lists come in pages that hold a summary of every record once", async () => {
  const a = await agent(project(), "a");
  await a.run("addTasks", { list: range(45).join("\n") });
  await a.call("updateCard", { cardId: 25, note: "x".repeat(50_000), intent: "long" });
  const tasks = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await a.run("listTasks", { offset });
    expect(page.tasks.length).toBeLessThanOrEqual(20);
    tasks.push(...page.tasks);
    offset = page.nextOffset;
  }
  expect(ids(tasks)).toEqual(range(45));
  expect(tasks[24]).toEqual({ id: 25, status: "pending", title: "25" });
});

test("waiting is time-limited, lets other calls through, and a cancelled waiter claims nothing", async () => {
  const a = await agent(project(), "a");
  expect((await a.fails("runTool", { tool: "waitForChanges", params: { timeout: 20 } })).code).toBe(
    "timeout",
  );
  const cancelled = a.client.callTool(
    { name: "runTool", arguments: { tool: "claimWhenReady" } },
    { signal: AbortSignal.timeout(100) },
  );
  await expect(cancelled).rejects.toThrow();
  const waiting = a.run("waitForChanges", { since: 0 });
  await a.call("createCard", { title: "t", intent: "i" });
  expect((await waiting).changes).toMatchObject([{ kind: "added" }]);
  expect((await a.run("queueStatus")).counts.claimed).toBe(0);
});

test("the actor is --by, else PIGEON_BY, else the client's name in either protocol era", async () => {
  const p = project();
  const actor = async (...args) => (await (await agent(...args)).call("checkOnboarding")).by;
  const shell = p.with({ PIGEON_BY: "variable" });
  expect(await actor(shell, "client", ["--by", "flag"])).toBe("flag");
  expect(await actor(shell, "client")).toBe("variable");
  expect(await actor(p, "modern", [], { versionNegotiation: { mode: { pin: "2026-07-28" } } })).toBe(
    "modern",
  );
});

test("it writes only protocol to stdout, and exits when stdin closes", () => {
  const request = (id, method, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
  const input =
    request(1, "initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "a", version: "1" },
    }) + request(2, "tools/call", { name: "registerRepo", arguments: {} });
  const { code, out } = project().sh("(cat; sleep 1) | pigeon mcp", input);
  expect(code).toBe(0);
  expect(
    ids(
      out
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ),
  ).toEqual([1, 2]);
});

test("a tool's schema gives each input its type and description", async () => {
  const { tools } = await (await agent(project(), "ana")).client.listTools();
  expect(tools.find(({ name }) => name === "createCard").inputSchema).toMatchObject({
    properties: {
      title: { type: "string", description: "What needs doing" },
      note: { type: "string" },
    },
    required: ["title", "intent"],
    additionalProperties: false,
  });
});

test("every tool says that it is neither destructive nor open to the world, and no schema has a union", async () => {
  const ana = await agent(project(), "ana");
  const { tools } = await ana.client.listTools();
  for (const { annotations } of tools)
    expect(annotations).toMatchObject({ destructiveHint: false, openWorldHint: false });
  const { categories } = await ana.call("getTools");
  const others = await Promise.all(categories.map(({ name }) => ana.call("getTools", { category: name })));
  expect(JSON.stringify([tools, others])).not.toMatch(/anyOf|oneOf|"type":\[/);
  expect((await ana.fails("runTool", { tool: "deleteHandoff", params: { id: 1 } })).message).toContain(
    "no tool",
  );
});

test("started in the home folder, it takes the project from a variable, and otherwise makes no queue there", async () => {
  const p = projectWith(["in the project"]);
  const atHome = p.in(p.home);
  expect(
    (await (await agent(atHome.with({ CLAUDE_PROJECT_DIR: p.cwd }), "ana")).run("listTasks")).tasks,
  ).toHaveLength(1);
  const lost = await (await agent(atHome, "ana")).fails("createCard", { title: "t", intent: "i" });
  expect(lost.hint).toContain("PIGEON_DB");
  expect(existsSync(join(p.home, ".pigeon"))).toBe(false);
});

test.each([[{}], [{ versionNegotiation: { mode: "auto" } }]])(
  "it takes the project from the client's roots %j",
  async (era) => {
    const p = projectWith(["in the project"]);
    const ana = await agent(p.in(p.home), "ana", [], { ...era, capabilities: { roots: {} } });
    ana.client.setRequestHandler("roots/list", () => ({ roots: [{ uri: Bun.pathToFileURL(p.cwd).href }] }));
    expect((await ana.run("listTasks")).tasks).toHaveLength(1);
  },
);
