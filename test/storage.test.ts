import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, spyOn, test } from "bun:test";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mustRun, ROOT, scratchFolder } from "../scripts/scratch";
import { addTask } from "../src/commands/tasks/edit";
import { listTasks } from "../src/commands/tasks/list";
import { MIGRATIONS } from "../src/db/migrations";
import { openQueue, SCHEMA_VERSION } from "../src/db/open";
import { memoryQueue } from "./support/memory";
import { project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

test("reads and failed writes create nothing", () => {
  const p = project();
  expect(p.ok("status")).toContain(p.db);
  expect(p.ok("list")).toContain(p.db);
  for (const name of ["log", "whoami", "doctor", "config"]) p.ok(name);
  p.fails(3, "show", "1");
  p.fails(3, "done", "1");
  p.fails(5, "claim");
  expect(readdirSync(p.cwd)).toEqual([".git"]);
});

test("the queue ignores itself in Git and is one file once Pigeon has ended", () => {
  const p = project();
  expect(p.run("init").err).toContain(p.db);
  p.ok("add", "a");
  p.ok("list");
  expect(p.git("status", "--porcelain")).toBe("");
  expect(readdirSync(dirname(p.db)).sort()).toEqual([".gitignore", "pigeon.db"]);
});

test("a queue is opened with a write-ahead log, full sync and foreign keys", () => {
  const p = project();
  p.ok("init");
  const connection = openQueue(p.db);
  expect(["journal_mode", "synchronous", "foreign_keys"].map((name) => connection.pragma(name))).toEqual([
    "wal",
    2,
    1,
  ]);
  connection.close();
});

test.each([
  ["another program's database", "create table notes (text)", "not a Pigeon queue"],
  ["a newer Pigeon's queue", "pragma application_id = 1349085029; pragma user_version = 999", "newer Pigeon"],
])("%s is refused untouched", (_, setUp, cause) => {
  const p = project();
  const path = join(p.cwd, "other.db");
  const other = new Database(path);
  other.run(setUp);
  other.close();
  const before = readFileSync(path);
  for (const args of [["list"], ["add", "a"], ["init"]]) {
    expect(p.with({ PIGEON_DB: path }).fails(1, ...args).message).toContain(cause);
  }
  expect(readFileSync(path)).toEqual(before);
});

test("a file that is not a database is refused untouched", () => {
  const p = project();
  const path = p.write("notes.txt", "plain text ".repeat(100));
  expect(p.with({ PIGEON_DB: path }).fails(1, "add", "a").message).toContain(path);
  expect(readFileSync(path, "utf8")).toBe("plain text ".repeat(100));
});

test("a lone surrogate is stored as a replacement character and spoils no neighbour", async () => {
  const client = await project().client();
  expect((await client.call(addTask, { title: "a\ud800b" })).task.title).toBe("a\ufffdb");
});

test("the embedded migrations are drizzle-kit's and match the schema", () => {
  const folder = join(ROOT, "drizzle");
  const files = readdirSync(folder)
    .filter((file) => file.endsWith(".sql"))
    .sort();
  expect(MIGRATIONS).toEqual(files.map((file) => readFileSync(join(folder, file), "utf8")));

  expect(SCHEMA_VERSION).toBe(files.length);

  const cwd = scratchFolder();
  cpSync(folder, join(cwd, "drizzle"), { recursive: true });
  const kit = join(ROOT, "node_modules", ".bin", "drizzle-kit");
  const out = mustRun(
    [kit, "generate", "--dialect=sqlite", `--schema=${ROOT}/src/db/schema`, "--out=drizzle"],
    { cwd },
  );
  expect(out).toContain("No schema changes");
});

test("the everyday queries find their rows by index, without sorting the queue", () => {
  const { connection, call } = memoryQueue();
  call(addTask, { title: "a" });
  const prepare = spyOn(connection.sqlite, "prepare");
  for (const input of [
    {},
    { ready: true },
    { ready: true, order: "priority" },
    { status: "done" },
    { status: "done", order: "finished" },
  ]) {
    call(listTasks, input);
  }
  const plans = prepare.mock.results
    .map(({ value }) => value.toString())
    .filter((query) => query.includes('from "tasks"'))
    .map((query) =>
      connection.sqlite
        .prepare(`explain query plan ${query}`)
        .all()
        .map(({ detail }) => /INDEX (\w+)/.exec(detail)?.[1] ?? detail)
        .join(),
    );
  expect(plans).toEqual(["tasks_active", "tasks_ready", "tasks_urgent", "tasks_status", "tasks_finished"]);
});

test("a queue from an older schema is upgraded when opened, also by many processes at once", async () => {
  const p = project();
  const old = new Database(p.write(".pigeon/pigeon.db", ""));
  old.run(MIGRATIONS[0]);
  old.run("pragma application_id = 1349085029; pragma user_version = 1");
  old.close();
  const results = await Promise.all([..."abcdefgh"].map((title) => p.start("add", title).ended));
  expect(results.map(({ code, err }) => `${code}${err}`).join("")).toBe("00000000");
  expect(p.json("status").counts.pending).toBe(8);
  const connection = openQueue(p.db);
  expect([connection.pragma("user_version"), connection.pragma("journal_mode")]).toEqual([
    SCHEMA_VERSION,
    "wal",
  ]);
  connection.close();
});
