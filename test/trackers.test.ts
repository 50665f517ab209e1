import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync } from "node:fs";
import { project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const jsonLines = (...records) => records.map((record) => JSON.stringify(record)).join("\n");
const importing = (p, from, text, ...flags) =>
  p.json("import", "--from", from, "--file", p.write("export", text), ...flags);
const TIMES = { created_at: "2026-01-01T10:00:00-08:00", updated_at: "2026-01-02T00:00:00Z" };

test("Beads issues keep their state, text, comments and blocking links, and the rest is reported", () => {
  const p = project();
  const dependencies = [
    ["bd-1", "blocks"],
    ["bd-gone", "blocks"],
    ["bd-1", "related"],
  ].map(([depends_on_id, type]) => ({ depends_on_id, type }));
  const file = jsonLines(
    {
      id: "bd-1",
      title: "same",
      status: "in_progress",
      priority: 0,
      assignee: "Crew/Emma",
      labels: ["a", "b"],
      description: "d",
      design: "x",
      ...TIMES,
    },
    {
      id: "bd-2",
      title: "same",
      priority: 4,
      dependencies,
      comments: [{ author: "ana", text: "hello", created_at: TIMES.updated_at }],
      ...TIMES,
    },
    {
      id: "bd-3",
      title: "t".repeat(600),
      status: "closed",
      closed_at: TIMES.updated_at,
      external_ref: "https://example.com/3",
      ...TIMES,
    },
    { id: "bd-4", title: "deleted", status: "tombstone" },
  );
  const preview = importing(p, "beads", `\ufeff${file.replaceAll("\n", "\r\n\r\n")}`);
  expect(preview).toMatchObject({ applied: false, tasks: { added: 3 } });
  expect(existsSync(p.db)).toBe(false);
  expect(preview.skipped.map(({ what }) => what.replace(/ \(.*/, ""))).toEqual([
    "1 × related link",
    "1 × record",
    "1 × blocking link",
  ]);
  importing(p, "beads", file, "--apply");
  expect(p.json("list", "--all").tasks).toMatchObject([
    {
      status: "claimed",
      priority: "urgent",
      claimedBy: "crew/emma",
      labels: ["a", "b"],
      description: "d\n\nDesign:\nx",
      createdAt: "2026-01-01T18:00:00.000Z",
    },
    { status: "pending", priority: "low", after: [1], waitingFor: [1] },
    {
      status: "done",
      doneAt: "2026-01-02T00:00:00.000Z",
      url: "https://example.com/3",
      description: "t".repeat(600),
    },
  ]);
  expect(p.ok("show", "2")).toMatch(/ana commented\s+hello/);
  expect(p.json("search", "bd-3").tasks).toMatchObject([{ id: 3 }]);
  expect(importing(p, "beads", file, "--apply")).toMatchObject({
    tasks: { added: 0, updated: 0 },
    events: { added: 0 },
  });
});

test("a later export updates only what the source changed, and an older one undoes nothing", () => {
  const p = project();
  const first = { id: "bd-1", title: "first", description: "from Beads", ...TIMES };
  importing(p, "beads", jsonLines(first), "--apply");
  p.ok("update", "1", "--note", "edited here");
  p.ok("done", "1");
  for (const issue of [{ ...first, title: "renamed", updated_at: "2099-01-01T00:00:00Z" }, first]) {
    importing(p, "beads", jsonLines(issue), "--apply");
    expect(p.json("list", "--all").tasks).toMatchObject([
      { title: "renamed", description: "from Beads", note: "edited here", status: "done" },
    ]);
  }
});

test("GitHub issues are known by their URL, also with no times", () => {
  const p = project();
  const issue = (repo, more) => ({
    number: 1,
    title: repo,
    state: "OPEN",
    url: `https://github.com/o/${repo}/issues/1`,
    ...more,
  });
  const comments = [{ author: { login: "Ana" }, body: "me too", createdAt: "2026-01-03T00:00:00Z" }];
  const first = issue("a", {
    body: "text",
    labels: [{ name: "priority: high" }, { name: "a, b" }],
    comments,
  });
  importing(p, "github", JSON.stringify([first, issue("b")], null, 2), "--apply");
  importing(p, "github", JSON.stringify([issue("b", { state: "CLOSED" })]), "--apply");
  expect(p.json("list", "--all").tasks).toMatchObject([
    {
      status: "pending",
      priority: "high",
      labels: ["priority: high", "a b"],
      description: "text",
      url: first.url,
    },
    { status: "done" },
  ]);
  expect(p.ok("show", "1")).toMatch(/ana commented\s+me too/);
});

test("an export from the real Taskwarrior imports through a pipe", () => {
  const p = project();
  p.write("../.taskrc", "confirmation=off\nverbose=nothing\n");
  const script = `mkdir ~/.task; task add one +docs priority:H project:site; task add two depends:1; task add later wait:2099-01-01
    task add finished; task add dropped; task 1 annotate remark; task 1 start; task 5 delete; task 4 done
    task export | pigeon import --from taskwarrior --file - --apply --json`;
  expect(JSON.parse(p.sh(script).out)).toMatchObject({
    tasks: { added: 4 },
    skipped: [{ why: expect.stringContaining("it was deleted") }],
  });
  const tasks = Object.fromEntries(p.json("list", "--all").tasks.map((task) => [task.title, task]));
  expect(tasks).toMatchObject({
    one: { status: "claimed", priority: "high", labels: ["docs"], description: "Project: site" },
    two: { after: [tasks.one.id] },
    later: { status: "blocked" },
    finished: { status: "done" },
  });
  expect(p.ok("search", "remark")).toContain("one");
});

test.each([
  ["beads", '{"id": "a", "title": "t"}\n{"id": "b", "tit', "line 2: the JSON is cut off"],
  ["beads", '{"id": "a", "title": "t"}\n\n{"id": "a", "title": "u"}', "line 3: a is already on line 1"],
  ["beads", '{"id": "a", "title": "t", "created_at": "yesterday"}', "line 1: created_at"],
  ["github", '[{"uuid": "u", "description": "d"}]', "record 1: title is missing"],
  ["taskwarrior", '{"id": "bd-1", "title": "t"}', "line 1: uuid is missing"],
])("a faulty %s file is refused with its place and cause (%#)", (from, content, cause) => {
  const p = project({ git: false });
  expect(
    p.fails(2, "import", "--from", from, "--file", p.write("export", content), "--apply").message,
  ).toContain(cause);
  expect(existsSync(p.db)).toBe(false);
});

test("two queues that imported one tracker at different times merge without reopening finished work", () => {
  const [a, b] = [project(), project()];
  const issue = { id: "bd-1", title: "t", ...TIMES };
  importing(a, "beads", jsonLines(issue), "--apply");
  a.ok("done", "1");
  importing(b, "beads", jsonLines({ ...issue, title: "renamed", updated_at: "2099-01-01" }), "--apply");
  for (const [target, source] of [
    [b, a],
    [a, b],
  ]) {
    target.ok("db", "merge", "--from", source.db, "--apply");
    expect(target.json("show", "1").task).toMatchObject({ status: "done", title: "renamed" });
  }
});

test("an older export brings back nothing that the source has removed, and a partial one keeps links", () => {
  const p = project();
  const blocker = { id: "x", title: "x", ...TIMES };
  const blocked = { id: "y", title: "y", dependencies: [{ depends_on_id: "x", type: "blocks" }], ...TIMES };
  const older = { ...blocker, labels: ["wontfix"], description: "old", updated_at: "2026-01-01T20:00:00Z" };
  for (const file of [[blocked], [blocker, blocked], [older], [blocked]])
    importing(p, "beads", jsonLines(...file), "--apply");
  expect(p.json("list").tasks).toMatchObject([
    { title: "y", after: [2] },
    { title: "x", labels: [], description: null },
  ]);
});

test("a GitHub export with fewer fields clears nothing, and what is imported can be restored", () => {
  const p = project();
  const issue = { number: 1, title: "t", url: `https://example.com/${"x".repeat(3000)}` };
  importing(
    p,
    "github",
    JSON.stringify([{ ...issue, state: "CLOSED", body: "text", labels: [{ name: "bug" }] }]),
    "--apply",
  );
  importing(p, "github", JSON.stringify([issue]), "--apply");
  p.ok("message", "add", `@${"İ".repeat(40)}`);
  expect(p.json("show", "1").task).toMatchObject({
    status: "done",
    labels: ["bug"],
    description: `text\n\n${issue.url}`,
  });
  expect(project().sh("pigeon snapshot import --file -", p.ok("snapshot", "export")).code).toBe(0);
});

test("a GitHub issue keeps its number where that is free, so a commit finds it, and the rest are reported", () => {
  const p = project();
  p.ok("add", "mine");
  const url = (repo, number) => `https://github.com/o/${repo}/issues/${number}`;
  const issue = (repo, number, more) => ({
    number,
    title: `${repo}${number}`,
    url: url(repo, number),
    createdAt: "2026-01-01",
    ...more,
  });
  const file = JSON.stringify([
    issue("a", 57, { blockedBy: [url("a", 1)] }),
    issue("a", 1),
    issue("b", 57),
    issue("a", 3, { number: undefined }),
  ]);
  expect(importing(p, "github", file, "--apply").remapped).toEqual([
    { kind: "tasks", from: 1, to: 58 },
    { kind: "tasks", from: 57, to: 59 },
  ]);
  expect(p.json("list").tasks).toMatchObject([
    { id: 1 },
    { id: 3, title: "a3" },
    { id: 57, title: "a57", after: [58] },
    { title: "a1" },
    { title: "b57" },
  ]);
  p.git("commit", "--allow-empty", "-m", "Fixes #57");
  expect(p.json("sync-git").linked).toMatchObject([{ taskId: 57 }]);
  expect(importing(p, "github", file, "--apply").tasks.added).toBe(0);
});

test("work finished here outlasts a later claim at the source, but not a reopening there", () => {
  const p = project();
  const statusAfter = (status, year) => {
    importing(
      p,
      "beads",
      jsonLines({ id: "bd-1", title: "t", status, updated_at: `${year}-01-01` }),
      "--apply",
    );
    return p.json("show", "1").task.status;
  };
  statusAfter("open", 2020);
  p.ok("done", "1");
  expect([statusAfter("in_progress", 2097), statusAfter("closed", 2098), statusAfter("open", 2099)]).toEqual([
    "done",
    "done",
    "pending",
  ]);
});
