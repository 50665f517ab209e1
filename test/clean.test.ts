import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { addTask } from "../src/commands/tasks/edit";
import { agent } from "./support/mcp";
import { afterTest, ascending, project, projectWith, range, TIMEOUT_MS, titles } from "./support/project";
import { serving, TOKEN } from "./support/server";
import { monitorOf } from "./support/terminal";
import { unprivileged } from "./support/unprivileged";

setDefaultTimeout(TIMEOUT_MS);

const CLEANS = [
  "git clean -ffdx",
  "git -c user.name=T -c user.email=t@example.com stash --all",
  "rm -rf .pigeon",
  "rm -rf .pigeon/*",
];
const clean = (p, how = CLEANS[0]) => expect(p.sh(how).code).toBe(0);

test.each(CLEANS)("after `%s`, a read brings back the queue and its config, and says so once", (how) => {
  const p = projectWith(["one", "two"]);
  p.ok("config", "--by", "ana");
  p.git("worktree", "add", "--quiet", "../tree");
  for (const round of [1, 2]) {
    clean(p, how);
    expect(existsSync(p.db)).toBe(false);
    const { out, err } = p.in("../tree").run("list");
    expect(out).toContain("two");
    expect(err).toMatch(/config.json had been deleted.*pigeon.db had been deleted/s);
    expect(p.run("add", `after ${round}`)).toMatchObject({
      out: `Added #${2 + round}  after ${round}\n`,
      err: "",
    });
  }
  expect(p.json("whoami").by).toBe("ana");
  expect(p.git("status", "--porcelain")).toBe("");
});

test.each(["whoami", "config --show", "doctor", "db list"])("`%s` brings the queue back too", (command) => {
  const p = projectWith(["one"]);
  clean(p);
  expect(p.run(...command.split(" ")).err).toContain("is back");
});

test("a remote user's next write after a clean still goes to the server", async () => {
  const host = project();
  const { url } = await serving(host);
  const p = project();
  p.ok("config", "--remote-url", url, "--remote-token", TOKEN);
  clean(p);
  const results = await Promise.all(range(8).map((n) => p.start("add", `${n}`).ended));
  expect(results.map(({ code }) => code).join("")).toBe("00000000");
  expect([titles(host).length, existsSync(p.db)]).toEqual([8, false]);
});

test("commands that start at once after a clean share one queue, and claim no task twice", async () => {
  const p = project();
  const client = await p.client();
  for (const n of range(36)) await client.call(addTask, { title: `${n}` });
  const claimed = [];
  for (const _ of range(3)) {
    clean(p);
    const results = await Promise.all(range(12).map(() => p.start("claim", "--json").ended));
    claimed.push(...results.map(({ out }) => JSON.parse(out).task.id));
    expect(results.filter(({ err }) => err.includes("is back"))).toHaveLength(1);
  }
  expect(ascending(claimed)).toEqual(range(36));
});

test("mcp, serve, monitor and a waiter run on through cleans, and every write of theirs survives", async () => {
  const p = projectWith(["first"]);
  p.ok("config", "--by", "ana");
  const [mcp, server, monitor] = [await agent(p, "bob"), await serving(p), await monitorOf(p)];
  const waiter = p.start("claim", "--wait", "--label", "last");
  const expected = ["first"];
  for (const n of range(3)) {
    await mcp.call("createCard", { title: `mcp ${n}`, intent: "i" });
    p.sh(CLEANS[0]);
    server.client.ok("add", `remote ${n}`);
    p.sh(CLEANS[0]);
    p.ok("add", `cli ${n}`);
    expected.push(`mcp ${n}`, `remote ${n}`, `cli ${n}`);
  }
  await monitor.sees("cli 3");
  expect(titles(p)).toEqual(expected);
  expect(p.json("whoami").by).toBe("ana");
  p.ok("add", "for the waiter", "--labels", "last");
  expect((await waiter.ended).out).toContain("for the waiter");
});

test("a clean in the middle of a write does not lose it", async () => {
  const p = projectWith(["first"]);
  const queue = await p.client();
  await queue.write(({ sqlite }) => {
    clean(p);
    return sqlite.run("update tasks set title = 'written meanwhile'");
  });
  expect(titles(p)).toEqual(["written meanwhile"]);
});

function reading(p) {
  const reader = new Database(p.db);
  reader.run("begin; select count(*) from tasks");
  afterTest(() => reader.close());
  return reader;
}

test("writes that long readers hold back from the file survive a clean", () => {
  const p = projectWith(["one"]);
  const first = reading(p);
  p.ok("add", "two");
  reading(p);
  first.close();
  p.ok("claim", "1", "--by", "ana");
  p.ok("add", "three");
  clean(p);
  p.fails(4, "claim", "1", "--by", "bob");
  expect(titles(p)).toEqual(["one", "two", "three"]);
  expect(p.json("doctor").ok).toBe(true);
});

test("a write that meets a half-finished clean does not build on a file that lacks its log", () => {
  const p = projectWith(["one"]);
  reading(p);
  p.ok("add", "two");
  clean(p, "rm .pigeon/pigeon.db-wal .pigeon/pigeon.db-shm");
  expect(p.ok("add", "three")).toContain("#3");
  expect(titles(p)).toEqual(["one", "two", "three"]);
});

test("a log that was kept for a reader is not replayed over later writes", () => {
  const p = projectWith(["one"]);
  const reader = reading(p);
  p.ok("add", "two");
  reader.close();
  p.ok("add", "three");
  clean(p);
  expect(titles(p)).toEqual(["one", "two", "three"]);
});

test("an older file that takes the queue's place is reported, with the command that brings back the rest", () => {
  const p = projectWith(["one"]);
  clean(p, CLEANS[1]);
  p.git("stash", "apply");
  expect(p.run("add", "two").err).toBe("");
  clean(p);
  p.git("stash", "pop");
  const [, command] = /`(pigeon db merge .*)`/.exec(p.run("list").err);
  expect(p.sh(command).code).toBe(0);
  expect(titles(p)).toEqual(["one", "two"]);
});

test("popping a stash that was made while a server ran undoes no later work", async () => {
  const p = projectWith(["first"]);
  const server = await serving(p);
  server.client.ok("add", "before the stash");
  clean(p, CLEANS[1]);
  await server.kill("SIGTERM");
  p.ok("done", "2");
  p.sh("git stash pop");
  expect(p.json("show", "2").task.status).toBe("done");
  expect(p.json("doctor").ok).toBe(true);
});

test("a queue that the release wrote is protected from its first use, and so is one that is put in its place", () => {
  const p = project();
  p.write(p.db, Bun.gunzipSync(readFileSync(join(import.meta.dir, "fixtures", "queue-2.db.gz"))));
  const released = titles(p);
  clean(p);
  expect(titles(p)).toEqual(released);
  renameSync(projectWith(["other"]).db, p.db);
  p.ok("status");
  clean(p);
  expect(titles(p)).toEqual(["other"]);
  const replaced = p.json("db", "list").backups.find(({ reason }) => reason === "replaced");
  p.ok("db", "restore", "--from", replaced.path, "--apply");
  expect(titles(p)).toEqual(released);
});

test("a queue whose file alone is deleted, or swapped for an empty one, comes back", () => {
  const p = projectWith(["one"]);
  for (const how of ["rm .pigeon/pigeon.db", "rm .pigeon/pigeon.db; touch .pigeon/pigeon.db"]) {
    clean(p, how);
    expect(titles(p)).toEqual(["one"]);
  }
});

test("a worktree's own queue, and the project's when named by PIGEON_DB, come back too", () => {
  const p = projectWith(["shared"]);
  p.git("worktree", "add", "--quiet", "../tree");
  const own = p.in("../tree").with({ PIGEON_WORKTREE_LOCAL: "1" });
  own.ok("add", "own");
  for (const place of [own, p]) clean(place);
  expect([titles(own), titles(p.with({ PIGEON_DB: p.db }))]).toEqual([["own"], ["shared"]]);
});

test("a queue behind a symbolic link is never replaced by a copy", () => {
  const [real, p] = [projectWith(["elsewhere"], { git: false }), project()];
  symlinkSync(dirname(real.db), dirname(p.db));
  expect(titles(p)).toEqual(["elsewhere"]);
  clean(p);
  expect(titles(p)).toEqual([]);
});

test("a config that is deleted by itself stays deleted, and an edited one comes back as edited", () => {
  const p = project();
  const config = join(p.cwd, ".pigeon", "config.json");
  p.ok("config", "--by", "ana");
  renameSync(p.write("edited", '{ "by": "bob" }'), config);
  p.ok("status");
  clean(p);
  expect(p.json("whoami").by).toBe("bob");
  rmSync(config);
  expect(p.json("whoami").by).toBe(null);
  clean(p);
  expect(p.json("whoami").by).toBe(null);
});

test("an address that came with a clone does not come back as an untracked file", () => {
  const p = project({ env: { PIGEON_LOCAL_ONLY: "1" } });
  p.write(".pigeon/config.json", '{ "remoteUrl": "http://127.0.0.1:1" }');
  p.git("add", ".");
  p.ok("status");
  p.git("rm", "-rf", ".pigeon");
  expect(p.json("config").config.remoteUrl.value).toBe(null);
});

test("where Git's directory cannot be written, commands work and doctor says what is unprotected", () => {
  const p = project();
  p.sh("chmod -R a+rwX . && chmod -R a-w .git");
  afterTest(() => p.sh("chmod -R u+w .git"));
  for (const args of [
    ["add", "a"],
    ["add", "b"],
    ["config", "--by", "ana"],
    ["db", "backup"],
  ])
    expect(unprivileged(p, ...args).code).toBe(0);
  const { ok, findings } = JSON.parse(unprivileged(p, "doctor", "--json").out);
  expect(ok).toBe(true);
  expect(findings.filter(({ level }) => level !== "ok")).toMatchObject([
    { check: "protection", message: expect.stringMatching(/git clean.*pigeon.db and .*config.json/) },
  ]);
});

test("a sandbox that cannot write Git's directory can still bring the queue back", () => {
  const p = projectWith(["one"]);
  clean(p);
  p.sh("chmod a+rwx . && chmod -R a-w .git");
  afterTest(() => p.sh("chmod -R u+w .git"));
  expect(unprivileged(p, "add", "two")).toMatchObject({
    out: "Added #2  two\n",
    err: expect.stringContaining("another clean would lose"),
  });
});
