import { expect, setDefaultTimeout, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { simulate } from "../scripts/bench/overlaps";
import { PathIndex, pathsOverlap } from "../src/lib/path-overlap";
import { claudeIn, contextOf, hookOf, worktree } from "./support/agents";
import { agent } from "./support/mcp";
import { ascending, ids, project, range, TIMEOUT_MS } from "./support/project";
import { serving } from "./support/server";

setDefaultTimeout(TIMEOUT_MS);

function projectIn(...paths) {
  const p = project();
  for (const [index, list] of paths.entries()) p.ok("add", `Task ${index + 1}`, "--paths", list);
  return p;
}

const pathsOf = (p, id) => p.json("show", `${id}`).task.paths;
const edit = (p, file, fields = {}) =>
  hookOf(p, "claude", "PostToolUse", {
    tool_name: "Edit",
    tool_input: { file_path: join(p.cwd, file) },
    ...fields,
  });

test.each([
  ["src/auth", "src/auth/login.ts", true],
  ["src/auth", "src/authors.ts", false],
  [".", "README.md", true],
  ["src/*.ts", "src/auth", false],
  ["src/*.ts", "src/auth/login.ts", false],
  ["src/*", "src/auth/login.ts", true],
  ["**/*.md", "src/auth", true],
  ["**/*.md", "src/auth/login.ts", false],
  ["**/*.md", "Makefile", false],
  ["**/*.md", "**/*.ts", false],
  ["**/*.conf", "conf.d/", true],
  ["conf.d", "conf.d/site.conf", true],
  ["src/**/*.test.ts", "src/auth/log*", true],
  ["src/a*.ts", "src/*z.ts", true],
  ["src/a*.ts", "src/b*.ts", false],
  ["src/[a-m].ts", "src/k.ts", true],
  ["src/[!a-c].ts", "src/b.ts", false],
  ["app/[id]/page.tsx", "app/[userId]/page.tsx", false],
  ["app/[id]", "app/[id]/page.tsx", true],
  ["app/????/page.tsx", "app/[id]/page.tsx", true],
])("%s and %s can name the same file: %p", (a, b, expected) => {
  expect([pathsOverlap(a, b), pathsOverlap(b, a)]).toEqual([expected, expected]);
});

test("two paths overlap exactly when a glob library finds a file that both name, and the index misses none", () => {
  const folders = ["", "a/", "b/"].flatMap((x) =>
    ["", "a/", "b/"].flatMap((y) =>
      ["", "a/", "b/"].flatMap((z) => ["", "a/", "b/"].map((w) => x + y + z + w)),
    ),
  );
  const files = [...new Set(folders)].flatMap((folder) =>
    ["a.x", "b.x", "a.y", "b.y"].map((name) => folder + name),
  );
  const path = fc
    .tuple(
      fc.array(fc.constantFrom("a", "b", "?", "**"), { maxLength: 2 }),
      fc.constantFrom("a", "b", "a.x", "*.x", "[ab].y", "b.y"),
    )
    .map((names) => names.flat().join("/"));
  const named = (pattern) =>
    files.filter((file) => new Bun.Glob(pattern.includes(".") ? pattern : `${pattern}/**`).match(file));
  fc.assert(
    fc.property(path, path, (a, b) => {
      const expected = named(a).some(Set.prototype.has, new Set(named(b)));
      expect([pathsOverlap(a, b), new PathIndex([a]).some(b, () => true)]).toEqual([expected, expected]);
    }),
    { seed: 17, numRuns: 400 },
  );
});

test("paths are stored from the project's top, wherever and however they are typed", () => {
  const p = project();
  const tree = worktree(p, "tree");
  tree.write("src/conf.d/site.conf", "");
  const typed = `./auth/, ../README.md,{a,b}.ts,conf.d,ui\\form.tsx,${join(p.cwd, "docs")},auth`;
  expect(tree.in("src").json("add", "One", "--paths", typed).task.paths).toEqual([
    ...["src/auth", "README.md", "src/a.ts", "src/b.ts", "src/conf.d/", "src/ui/form.tsx", "docs"],
  ]);
  for (const outside of ["..", "src/../../x", "/etc/passwd", "~/notes", "C:\\work", "https://example.com/a"])
    expect(p.fails(2, "update", "1", "--paths", outside).message).toContain("outside the project");
  expect(p.fails(2, "add", "Two", "--paths", "{a,b}".repeat(30)).message).toContain("1,000 paths");
  p.write("x,y/z.ts", "");
  expect(p.in("x,y").json("update", "1", "--paths", "z.ts:42").task.paths).toEqual(["x?y/z.ts"]);
  p.ok("update", "1", "--paths", "a,b");
  expect(p.json("update", "1", "--add-path", "B", "--remove-path", "a").task.paths).toEqual(["b", "B"]);
  expect(p.json("claim", "--paths", "c").task.paths).toEqual(["b", "B", "c"]);
  expect(p.json("update", "1", "--paths", "").task.paths).toEqual([]);
});

test("a bare claim passes over what overlaps another's task, and says so when all of it does", () => {
  const p = projectIn("src/auth", "src/auth/login.ts", "src/authors.ts", "src/**/*.ts");
  expect(p.json("claim", "--by", "ann").overlaps).toEqual([]);
  expect(p.json("claim", "--by", "bob").task.id).toBe(3);
  expect(p.fails(5, "claim", "--by", "cy", "--no-overlap").message).toContain("#1 (ann) in src/auth");
  expect(p.fails(5, "claim", "--by", "cy", "--no-overlap", "--wait", "--timeout", "0").message).toContain(
    "#1 (ann)",
  );
  expect(p.fails(4, "claim", "4", "--by", "cy", "--no-overlap", "--force").message).toContain("#1 (ann)");
  expect(p.json("claim", "--by", "cy")).toMatchObject({
    task: { id: 2 },
    overlaps: [{ id: 1, title: "Task 1", status: "claimed", claimedBy: "ann", paths: ["src/auth"] }],
  });
  expect(p.ok("claim", "4", "--by", "ann")).toMatch(
    /^Claimed #4.*\nOverlaps #2 \(cy\) in src\/auth\/login.ts: Task 2\nOverlaps #3 \(bob\)/,
  );
});

test("paths count while a task is claimed, blocked with an owner or in review, and not against their own holder", () => {
  const p = projectIn("src", "src/a.ts");
  const counts = (...move) => {
    p.ok(...move, "--by", "ann");
    return p.json("show", "2").overlaps.length > 0;
  };
  expect(counts("block", "1", "--note", "why")).toBe(false);
  expect([counts("claim", "1"), counts("block", "1", "--note", "why"), counts("submit", "1")]).toEqual([
    true,
    true,
    true,
  ]);
  expect(counts("claim", "--no-overlap")).toBe(false);
  p.ok("release", "2");
  expect(counts("done", "1")).toBe(false);
});

test("two windows under one name are two workers", () => {
  const p = projectIn("src", "src", "docs");
  expect(["one", "two"].map((id) => claudeIn(p, id).json("claim").task.id)).toEqual([1, 3]);
});

test("racing workers never take overlapping tasks, and a parked one goes when the way is clear", async () => {
  const p = projectIn(...range(8).map((n) => `area${n % 2}/${n > 2 ? "**" : "x.ts"}`));
  const racers = await Promise.all(
    range(8).map((n) => p.start("claim", "--no-overlap", "--by", `w${n}`).ended),
  );
  expect(ascending(racers.map(({ code }) => code))).toEqual([0, 0, 5, 5, 5, 5, 5, 5]);
  const parked = p.start("claim", "--no-overlap", "--wait", "--by", "late", "--json");
  await Bun.sleep(200);
  expect(parked.seen.out).toBe("");
  p.ok("done", "2");
  expect(JSON.parse((await parked.ended).out)).toMatchObject({ task: { id: 4 }, overlaps: [] });
});

test("in a swarm few claims overlap, none does with --no-overlap, and every task is finished", () => {
  const run = (policy) => simulate({ policy, skew: 0.75, seed: 1 });
  const [oldest, bare, strict] = [run("oldest first"), run("claim"), run("claim --no-overlap")];
  expect(bare.overlapping).toBeLessThan(oldest.overlapping / 5);
  expect([strict.overlapping, bare.finished, strict.finished]).toEqual([0, 400, 400]);
});

test("list --path, show, who and the brief say who is working where", () => {
  const p = projectIn("src/auth", "src/auth/*.ts", "src/auth/keys.ts", "docs");
  p.ok("claim", "1", "--by", "ann");
  p.ok("claim", "2", "--by", "bob");
  p.write("src/auth/login.ts", "");
  expect(ids(p.in("src").json("list", "--path", "auth/login.ts").tasks)).toEqual([1, 2]);
  expect(ids(p.json("list", "--path", "src", "--status", "pending").tasks)).toEqual([3]);
  for (const paths of [".", "a,src", "src/auth/login.ts/x", "a,src/authors"])
    p.ok("add", "More", "--paths", paths);
  expect(ids(p.json("list", "--path", "src/auth/login.ts").tasks)).toEqual([1, 2, 5, 6, 7]);
  p.ok("cancel", "5", "6", "7", "8");
  expect(p.ok("show", "1")).toContain("Overlaps #2 (bob) in src/auth/*.ts");
  expect(p.ok("who")).toMatch(/#2 Task 2 \(claimed\)\n +Overlaps #1 \(ann\) in src\/auth/);
  expect(p.ok("brief", "--by", "bob")).toMatch(
    /Overlapping paths\n {2}#2 \(bob\) overlaps #1 \(ann\) in src\/auth\nWork on next\n.*#2.*\n.*#4.*\n.*#3.*overlaps #1/,
  );
});

test("the hook adds edited files to the held task without an event, and warns once of another's", async () => {
  const p = projectIn("src/auth", "docs");
  p.ok("claim", "1", "--by", "ann");
  const claude = claudeIn(worktree(p, "tree"), "s1");
  const { updatedAt } = claude.json("claim").task;
  const { cursor } = p.json("status");
  for (const file of ["lib/a,b.ts", "lib/a,b.ts", "docs/covered.md", "../elsewhere.txt"])
    expect(await edit(claude, file)).toBeNull();
  await edit(claude, "failed.ts", { hook_event_name: "PostToolUseFailure" });
  await edit(claude, "read.ts", { tool_name: "Read" });
  expect(contextOf(await edit(claude, "src/auth/login.ts", { agent_id: "sub" }))).toContain('held by "ann"');
  expect(contextOf(await edit(claude, "src/auth/login.ts"))).toContain(
    '"src/auth/login.ts" belongs to task #1',
  );
  expect(await edit(claude, "src/auth/login.ts")).toBeNull();
  expect(p.json("show", "2").task).toMatchObject({
    paths: ["docs", "lib/a?b.ts", "src/auth/login.ts"],
    updatedAt,
  });
  expect(p.json("status").cursor).toBe(cursor);
});

test("the hook reads Codex's patches", async () => {
  const p = projectIn("").with({ CODEX_THREAD_ID: "t1" });
  p.ok("claim");
  const command =
    "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n+*** Add File: no.ts\n*** Delete File: c.ts\n*** End Patch";
  await hookOf(p, "codex", "PostToolUse", { tool_name: "apply_patch", tool_input: { command } });
  expect(pathsOf(p, 1)).toEqual(["a.ts", "b.ts", "c.ts"]);
});

test("a plan's tasks get the files that they work in, and no other words", async () => {
  const p = project();
  for (const file of ["src/auth/login.ts", "package.json", "docs/spec.md", "Makefile", "docs/My Notes.md"])
    p.write(file, "");
  const list = `- [ ] T1 Fix \`src/auth/login.ts:12-40\` and/or package.json, see docs/spec.md.
- [ ] T2 Create the model in app/models/__init__.py (React/Next.js, https://example.com/a.html)
  - Test: **src/auth/new.test.ts**
- [ ] T3 Move [the folder](src/auth), as client/server and other/repo/main.go do in plan.md
- [ ] T4 Do not touch src/auth; change only Makefile and auth/login.ts
  - Create: \`vitest.config.ts\`
  - Test: \`spec/new.py::test_x\`
  - Modify: \`docs/My Notes.md\`
  - Verify with \`bun test src/ -v\`, and follow the pattern in \`docs/spec.md\`
`;
  p.write("plan.md", list);
  const expected = [
    ["src/auth/login.ts", "package.json"],
    ["app/models/__init__.py", "src/auth/new.test.ts"],
    ["src/auth"],
    ["Makefile", "src/auth/login.ts", "vitest.config.ts", "spec/new.py", "docs/My Notes.md"],
  ];
  expect(
    p
      .in("src")
      .json("add", "--file", "../plan.md")
      .tasks.map(({ paths }) => paths),
  ).toEqual(expected);
  const { tasks } = await (await agent(p, "other")).run("previewTasks", { list });
  expect(tasks[0].paths).toEqual(expected[0]);
});

test("paths travel to a server and through MCP, from the caller's own checkout", async () => {
  const host = project();
  const { url, client } = await serving(host);
  const remote = project({ env: { PIGEON_URL: url, PIGEON_TOKEN: client.env.PIGEON_TOKEN } });
  remote.write("src/a.ts", "");
  remote.in("src").ok("add", "One", "--paths", "a.ts");
  remote.ok("claim", "--by", "ann");
  const mcp = await agent(remote.in("src"), "other");
  await mcp.call("createCard", { title: "Two", paths: [join(remote.cwd, "src"), "docs"], intent: "test" });
  expect(pathsOf(host, 2)).toEqual(["src", "docs"]);
  expect((await mcp.fails("runTool", { tool: "claimTask", params: { noOverlap: true } })).code).toBe(
    "nothing_to_claim",
  );
  expect(ids((await mcp.call("moveCard", { cardId: 2, to: "claimed", intent: "test" })).overlaps)).toEqual([
    1,
  ]);
});

test("a merge keeps the files that either side added, unless somebody has taken them off", async () => {
  const [here, there] = [projectIn("planned"), project()];
  const claude = claudeIn(here, "s1");
  claude.ok("claim");
  await edit(claude, "early.ts");
  const snapshot = here.write("old.json", here.ok("snapshot", "export"));
  there.ok("snapshot", "import", "--file", snapshot);
  await edit(claude, "here.ts");
  await edit(claudeIn(there, "s1"), "there.ts");
  expect(here.json("snapshot", "import", "--file", snapshot)).toMatchObject({
    tasks: { updated: 0 },
    conflicts: [],
  });
  there.ok("update", "1", "--remove-path", "early.ts");
  here.ok("update", "1", "--add-path", "typed.ts");
  here.ok("db", "merge", "--from", there.db, "--apply");
  there.ok("db", "merge", "--from", here.db, "--apply");
  here.ok("snapshot", "import", "--file", snapshot);
  for (const p of [here, there])
    expect(pathsOf(p, 1)).toEqual(["here.ts", "planned", "there.ts", "typed.ts"]);
});
