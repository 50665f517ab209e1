import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { addTasks } from "../src/commands/plans/add";
import { addTask } from "../src/commands/tasks/edit";
import { SpooledFile } from "../src/db/spool";
import { time } from "../src/input/time";
import { parseInParts } from "../src/transfer/json-parts";
import { parseRecords } from "../src/transfer/trackers/records";
import { afterTest, eventually, PIGEON, project, range, TIMEOUT_MS } from "./support/project";
import { inTerminal } from "./support/terminal";

setDefaultTimeout(TIMEOUT_MS);

const filesBeside = (db) =>
  readdirSync(dirname(db)).map((name) => [name, Bun.hash(readFileSync(join(dirname(db), name)))]);

test("a snapshot restores a queue exactly, through a file or a pipe", () => {
  const p = project();
  p.ok("add", "a", "--note", "n");
  p.ok("add", "b", "--after", "1");
  p.ok("message", "add", "@ana hi");
  const file = join(p.home, "backup.json");
  p.ok("snapshot", "export", "--file", file);
  const restored = project();
  restored.sh("pigeon snapshot import --file -", p.ok("snapshot", "export"));
  expect(restored.ok("snapshot", "export")).toBe(readFileSync(file, "utf8"));
  expect(restored.json("list", "--ready")).toEqual(p.json("list", "--ready"));
  expect(restored.ok("snapshot", "import", "--file", file)).toContain("Nothing to change.");
  for (const target of [p.db, restored.db, p.home, "/dev/stdout", "missing/backup.json"])
    p.fails(2, "snapshot", "export", "--file", target);
});

test("db merge previews, remaps ids with their references, wakes wait and leaves a live source untouched", async () => {
  const p = project();
  p.git("worktree", "add", "--quiet", "../old");
  const old = p.in("../old").with({ PIGEON_WORKTREE_LOCAL: "1" });
  p.ok("add", "mine");
  old.ok("add", "first");
  // An open reader keeps the next write in the log.
  const reader = new Database(old.db);
  afterTest(() => reader.close());
  reader.run("begin; select * from tasks");
  old.ok("add", "only in the log", "--after", "1");
  chmodSync(old.db, 0o444);
  const before = filesBeside(old.db);

  expect(p.json("db", "list").queues).toMatchObject([
    { path: p.db, active: true, tasks: 1 },
    { path: old.db, active: false, tasks: 2, messages: 0 },
  ]);
  expect(p.ok("db", "merge", "--from", old.db)).toMatch(/2 new.*task #1 → #3.*preview/s);
  expect(p.json("status").counts.pending).toBe(1);
  const waiter = p.start("wait", "--since", "1");
  p.ok("db", "merge", "--from", old.db, "--apply");
  expect(p.json("list").tasks).toMatchObject([
    { title: "mine" },
    { title: "only in the log", after: [3], waitingFor: [3] },
    { title: "first" },
  ]);
  expect((await waiter.ended).out).toContain("first");
  expect(filesBeside(old.db)).toEqual(before);
  p.fails(2, "db", "merge", "--from", p.db);
  p.fails(2, "db", "merge", "--from", "nowhere.db");
  expect(p.fails(2, "db", "merge", "--from", p.write("notes.txt", "text ".repeat(99))).message).toContain(
    "notes.txt",
  );
});

test("exports and merges are consistent while others write, and those writes succeed", async () => {
  const busy = project();
  const client = await busy.client();
  await client.call(addTasks, { list: range(5000).join("\n") });
  const target = project();
  const running = [
    busy.start("snapshot", "export"),
    target.start("db", "merge", "--from", busy.db, "--apply"),
  ];
  let finished = false;
  const results = Promise.all(running.map((process) => process.ended)).finally(() => {
    finished = true;
  });
  const meanwhile = range(8).map((n) => target.start("add", `during ${n}`).ended);
  while (!finished) await client.call(addTask, { title: "more" }).then(() => Bun.sleep(0));
  for (const { code } of [...(await results), ...(await Promise.all(meanwhile))]) expect(code).toBe(0);
  for (const text of [(await results)[0].out, target.ok("snapshot", "export")]) {
    const { tasks, events } = JSON.parse(text);
    expect(tasks.length).toBeGreaterThanOrEqual(5000);
    expect(events).toHaveLength(tasks.length);
  }
  expect(target.json("search", "during").tasks).toHaveLength(8);
});

const snapshotOf = (...tasks) => JSON.stringify({ version: 1, tasks }, null, 1);

test.each([
  [snapshotOf({ title: "a" }, { title: "b" }).slice(0, -12), "line 8: the JSON is cut off"],
  ['{"version": 1,\n"tasks": [{"title": "a"},]}', "line 2: not valid JSON"],
  ["", "empty"],
  [`${"[".repeat(200_000)}x`, "not valid JSON"],
  ["[]", "not a Pigeon snapshot"],
  ['{"version":3, "tasks": []}', "newer Pigeon"],
  [snapshotOf({ title: "a" }, { note: "n" }), "tasks[1]: title is missing"],
  [snapshotOf({ title: "a", status: "open" }), 'tasks[0]: status: "open"'],
  [snapshotOf({ title: "a", createdAt: "01/02/2026" }), 'createdAt: "01/02/2026" is not a time'],
  [snapshotOf({ id: 1, title: "a" }, { id: 1, title: "b" }), "tasks[1]: an earlier record has the same id 1"],
  [snapshotOf({ title: "a", updatedAt: "9999-12-31T23:59:59.999Z" }), "is not a time"],
  [
    JSON.stringify({ version: 1, tasks: [], events: [{ changes: { title: { to: {} } } }] }),
    "events[0]: changes: title",
  ],
  [snapshotOf({ title: "a", after: [9] }), "tasks[0]: refers to task 9"],
])("a faulty snapshot (%#) is refused with its place and cause, and nothing is written", (content, cause) => {
  const p = project({ git: false });
  expect(p.fails(2, "snapshot", "import", "--file", p.write("s.json", content)).message).toContain(cause);
  expect(existsSync(p.db)).toBe(false);
});

test("a snapshot as a person types it reads like a clean one, and an unknown key is reported", () => {
  const p = project();
  const typed = `\ufeff${snapshotOf({ Title: " a ", status: "DONE", labels: "x, y", created_at: "2026-01-31 10:30+01:00", due: "soon" })}`;
  const report = p.json("snapshot", "import", "--file", p.write("s.json", typed.replaceAll("\n", "\r\n")));
  expect(report.skipped).toMatchObject([{ what: expect.stringContaining('"due"') }]);
  expect(p.json("show", "1").task).toMatchObject({
    title: "a",
    status: "done",
    labels: ["x", "y"],
    createdAt: "2026-01-31T09:30:00.000Z",
  });
});

test("times are read in any year-first spelling, and impossible ones are refused", () => {
  for (const text of [
    "20260228T233000Z",
    "2026-02-28t23:30:00.000999z",
    "2026/02/28 23:30",
    "2026-03-01T01:30:00+0200",
  ]) {
    expect(time.read(text)).toBe("2026-02-28T23:30:00.000Z");
  }
  for (const value of ["2026-02-30T00:00:00.000Z", "2026-13-01", "2026-01-01T25:00", "1767225600"])
    expect(() => time.read(value)).toThrow("not a time");
});

/** In chunks that cut through characters and escapes. */
function fileOf(text, size = text.length > 1000 ? 4099 : 3) {
  const bytes = Buffer.from(text);
  return new SpooledFile(
    range(Math.ceil(bytes.length / size)).map((n) => bytes.subarray((n - 1) * size, n * size)),
  );
}

test("lines are counted alike wherever the chunks of a file end", () => {
  for (const size of [1, 2, 3, 5])
    expect([...parseRecords(fileOf('\ufeff{"a":"é"}\r\n\r\n{}\r{}\n', size))]).toEqual([
      { value: { a: "é" }, place: "line 1" },
      { value: {}, place: "line 3" },
      { value: {}, place: "line 4" },
    ]);
});

test("JSON cut at any point is called cut off", async () => {
  const property = fc.property(fc.array(fc.jsonValue(), { minLength: 1 }), fc.nat(), (value, cut) => {
    const text = JSON.stringify(value);
    expect(() => parseInParts(fileOf(text.slice(0, 1 + (cut % (text.length - 1)))))).toThrow("cut off");
  });
  await fc.assert(property, { seed: 6, numRuns: 300 });
});

test("parsing in parts agrees with JSON.parse, also across batches", async () => {
  const parse = (text) =>
    Object.entries(parseInParts(fileOf(text))).map(([key, value]) => [
      key,
      value instanceof Iterator ? [...value] : value,
    ]);
  const LONG = "x".repeat(200_000);
  const list = fc
    .tuple(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(0, 1, 2, 3, 6))
    .map(([item, length]) => Array(length).fill([item, LONG]));
  const property = fc.property(
    fc.dictionary(fc.string(), fc.oneof(list, fc.jsonValue()), { maxKeys: 3 }),
    fc.nat(1),
    (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      expect(parse(text)).toEqual(Object.entries(JSON.parse(text)));
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 40 });
  for (const broken of [`{"a": ["${LONG.repeat(3)}",]}`, '{"a": [1}}', `{"a": ["${LONG.repeat(3)}",,1]}`])
    expect(() => parse(broken)).toThrow("not valid JSON");
});

test("the local-only commands refuse in remote mode", () => {
  const p = project({ env: { PIGEON_URL: "http://127.0.0.1:1" } });
  for (const line of [
    "snapshot export",
    "snapshot import --file x",
    "db list",
    "db merge --from x",
    "import --from beads --file x",
  ]) {
    expect(p.fails(2, ...line.split(" ")).hint).toContain("PIGEON_LOCAL_ONLY=1");
  }
});

test("a long import shows progress on a terminal and clears it", async () => {
  const p = project();
  const terminal = inTerminal(p, [
    "bash",
    "-c",
    `(sleep 1; echo '${snapshotOf({ title: "a" })}') | ${PIGEON.join(" ")} snapshot import --file -`,
  ]);
  await terminal.sees("Applied.");
  await eventually(() => terminal.raw().includes("Checking tasks…"));
  expect(terminal.screen()).not.toContain("…");
});
