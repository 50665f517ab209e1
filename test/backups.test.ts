import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readFileSync, renameSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { MIGRATIONS } from "../src/db/migrations";
import { agent } from "./support/mcp";
import { afterTest, eventually, project, projectWith, range, TIMEOUT_MS, titles } from "./support/project";
import { serving } from "./support/server";
import { monitorOf } from "./support/terminal";

setDefaultTimeout(TIMEOUT_MS);

const backups = (p) => p.json("db", "list").backups;
const reasons = (p) => backups(p).map(({ reason }) => reason);
const importing = (p, id) =>
  p.sh("pigeon import --from beads --file - --apply", JSON.stringify({ id, title: id }));

test("a backup taken while others write is whole, private, and a queue like any other", async () => {
  const p = projectWith(["first"]);
  const writers = range(12).map((n) => p.start("add", `${n}`).ended);
  const file = join(p.home, "copy.db");
  expect((await p.start("db", "backup", "--file", file).ended).code).toBe(0);
  for (const { code } of await Promise.all(writers)) expect(code).toBe(0);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const { tasks, events } = p.with({ PIGEON_DB: file }).json("snapshot", "export");
  expect([tasks[0].title, events.length]).toEqual(["first", tasks.length]);
});

test("a backup overwrites an earlier backup, and nothing else", () => {
  const p = projectWith(["one"]);
  for (const _ of range(2)) p.ok("db", "backup", "--file", "copy.db");
  for (const target of [
    p.db,
    `${p.db}-wal`,
    projectWith(["other"]).db,
    p.write("notes.txt", "mine"),
    ".",
    "-",
    "no/such.db",
  ])
    p.fails(2, "db", "backup", "--file", target);
  project().fails(3, "db", "backup");
});

test("the first write of a day backs up the queue as it was, once, and a refused write does not", async () => {
  const p = projectWith(["one", "two"]);
  const [{ path }] = backups(p);
  renameSync(path, join(dirname(path), "2020-01-01T00-00-00.000Z-daily.db"));
  p.fails(3, "done", "9");
  expect(backups(p)).toHaveLength(1);
  await Promise.all(range(8).map((n) => p.start("add", `${n}`).ended));
  expect(reasons(p)).toEqual(["daily", "daily"]);
  expect(titles(p.with({ PIGEON_DB: backups(p)[0].path }))).toEqual(["one", "two"]);
});

test.each([{}, { PIGEON_DB: "queues/mine.db" }])(
  "the latest three of each kind are kept where a clean does not reach %j",
  (env) => {
    const p = projectWith(["one", "two"], { env });
    const taken = range(5).map(() => p.json("db", "backup").file);
    p.sh("git clean -ffdx");
    expect(backups(p).map(({ path }) => path)).toEqual([
      ...taken.slice(2).reverse(),
      expect.stringContaining("daily"),
    ]);
    expect(p.ok("db", "list")).toContain(taken[4]);
    p.ok("db", "restore", "--apply");
    expect(titles(p)).toEqual(["one", "two"]);
  },
);

test("a schema upgrade is backed up first", () => {
  const p = project();
  const old = new Database(p.write(p.db, ""));
  old.run(`${MIGRATIONS[0]}; pragma application_id = 1349085029; pragma user_version = 1`);
  old.close();
  p.ok("list");
  expect(reasons(p)).toEqual(["upgrade"]);
  using saved = new Database(backups(p)[0].path, { readonly: true });
  expect(saved.query("pragma user_version").get()).toEqual({ user_version: 1 });
});

test("restore previews, then undoes a bad import, and can itself be undone", () => {
  const p = projectWith(["mine"]);
  const before = p.json("list", "--all").tasks;
  // The second import changes nothing, so it must not become the backup to go back to.
  for (const _ of range(2)) importing(p, "bad");
  p.ok("done", "1");
  expect(p.json("db", "restore")).toMatchObject({ applied: false, tasks: { back: 0, gone: 1, changed: 1 } });
  expect(p.ok("db", "restore")).toMatch(/Tasks that go\n +#2 bad.*preview/s);
  expect(titles(p)).toEqual(["mine", "bad"]);
  p.ok("db", "restore", "--apply");
  expect(p.json("list", "--all").tasks).toEqual(before);
  expect(p.json("status").counts).toMatchObject({ pending: 1, done: 0 });
  expect(p.json("search", "bad").tasks).toEqual([]);
  expect(p.json("db", "restore", "--apply").tasks).toEqual({ back: 1, gone: 0, changed: 1 });
  expect(titles(p)).toEqual(["mine", "bad"]);
});

test("running processes go on across a restore, and waiters wake", async () => {
  const p = projectWith(["kept"]);
  const { file } = p.json("db", "backup");
  p.ok("claim");
  for (const n of range(5)) p.ok("add", `dropped ${n}`, "--after", "1");
  const [mcp, monitor] = [await agent(p, "ana"), await monitorOf(p)];
  await mcp.run("listTasks");
  const waiter = p.start("wait", "--since", `${p.json("status").cursor}`);
  const worker = p.start("claim", "--wait");
  p.ok("db", "restore", "--from", file, "--apply");
  expect((await waiter.ended).out).toContain("replaced the whole queue");
  expect((await worker.ended).out).toContain("kept");
  await monitor.loses("dropped");
  await mcp.call("createCard", { title: "later", intent: "i" });
  await monitor.sees("later");
  expect(p.json("brief").changes.total).toBe(4);
});

test("init --fresh starts again at #1, stays fresh after a clean, and keeps the old queue and the config", () => {
  const p = projectWith(["old"]);
  p.ok("config", "--by", "ana");
  const { previous, counts } = p.json("init", "--fresh");
  expect(counts.pending).toBe(0);
  p.sh("git clean -ffdx");
  expect(p.json("add", "new").task.id).toBe(1);
  expect(p.json("whoami").by).toBe("ana");
  p.ok("db", "restore", "--from", previous, "--apply");
  expect(titles(p)).toEqual(["old"]);
  expect(project().json("init", "--fresh").previous).toBe(null);
});

test.each(
  [0, 1, 50, 4096, 20_000, -100].flatMap((size) => [
    [size, true],
    [size, false],
  ]),
)("a queue cut to %d bytes is an error that names db restore, which mends it (in Git: %p)", (size, git) => {
  const p = projectWith(["one"], { git });
  p.ok("db", "backup");
  truncateSync(p.db, size < 0 ? statSync(p.db).size + size : size);
  p.write("sub/file", "");
  for (const args of [["list"], ["add", "two"], ["done", "1"], ["init"]])
    expect(p.in("sub").fails(1, ...args).hint).toContain("db restore");
  expect(p.run("doctor")).toMatchObject({ code: 1, out: expect.stringContaining("db restore") });
  expect(existsSync(p.json("db", "restore", "--apply").previous)).toBe(true);
  expect([titles(p), p.json("doctor").ok]).toEqual([["one"], true]);
});

test("a file fresh from mktemp is a new queue, until a queue has stood in it", () => {
  const base = project({ git: false });
  const p = base.with({ PIGEON_DB: base.sh("mktemp -p .").out.trim() });
  expect(titles(p)).toEqual([]);
  p.ok("add", "one");
  p.sh(': > "$PIGEON_DB"');
  expect(p.fails(1, "list").hint).toContain("db restore");
  expect(p.fails(3, "db", "restore").hint).toContain("init --fresh");
  p.ok("init", "--fresh");
  expect(titles(p)).toEqual([]);
});

test.each([true, false])(
  "the .db file alone is whole while a server holds it open (in Git: %p)",
  async (git) => {
    const p = project({ git });
    const { client } = await serving(p);
    const copied = () => {
      const copy = project({ git: false });
      copy.write(copy.db, readFileSync(p.db));
      return titles(copy);
    };
    client.ok("add", "remote");
    p.ok("add", "local");
    expect(copied()).toEqual(["remote", "local"]);
    // A reader holds the next write in the log, and the server moves it once the reader has gone.
    const reader = Bun.spawn([
      process.execPath,
      "-e",
      `const db = new Bun.SQL({ adapter: "sqlite", filename: ${JSON.stringify(p.db)} }); await db.unsafe("begin"); await db.unsafe("select * from tasks"); console.log("reading"); await Bun.sleep(60_000);`,
    ]);
    afterTest(() => reader.kill());
    await reader.stdout.getReader().read();
    p.ok("add", "held back");
    expect(copied()).not.toContain("held back");
    reader.kill("SIGKILL");
    await eventually(() => copied().includes("held back"));
  },
);

test("doctor finds counts and readiness that have drifted, and its command mends them", () => {
  const p = projectWith(["a", "b", "c"]);
  p.ok("update", "3", "--after", "1");
  const db = new Database(p.db);
  db.run(
    "update task_counts set count = 9; delete from links; update tasks set waitingFor = '[1]' where id = 2",
  );
  db.close();
  const { code, out } = p.run("doctor");
  expect([code, out]).toEqual([1, expect.stringMatching(/count of pending.*readiness of #2, #3/)]);
  p.sh(/`(pigeon db .*?)`/.exec(out)[1]);
  expect(p.json("doctor").ok).toBe(true);
  expect(p.json("status").counts).toMatchObject({ pending: 3, claimed: 0, blocked: 0, done: 0 });
  expect(p.json("done", "1").freed).toMatchObject([{ id: 3 }]);
});

test("a backup can be used as a queue from its first write", () => {
  const p = projectWith(["one"]);
  p.ok("db", "backup", "--file", "copy.db");
  expect(p.with({ PIGEON_DB: "copy.db" }).ok("add", "two")).toContain("#2");
});

test("starting afresh again and again never pushes out the backup of real work", () => {
  const p = projectWith(["precious"]);
  for (const _ of range(5)) p.ok("init", "--fresh");
  p.ok("db", "restore", "--apply");
  expect(titles(p)).toEqual(["precious"]);
});

test("a queue that is gone and has no spare points to its backups", () => {
  const p = project({ env: { PIGEON_DB: "mine.db" } });
  p.ok("add", "one");
  p.ok("db", "backup");
  p.git("clean", "-ffdx");
  expect(p.run("list").err).toContain("pigeon db restore");
  expect(p.ok("doctor")).toContain("pigeon db restore");
  p.ok("db", "restore", "--apply");
  expect(titles(p)).toEqual(["one"]);
});
