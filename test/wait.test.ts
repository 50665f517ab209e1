import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { addTask } from "../src/commands/tasks/edit";
import { eventually, project, range, TIMEOUT_MS } from "./support/project";
import { serving } from "./support/server";

setDefaultTimeout(TIMEOUT_MS);

/** The kinds of change that `wait` with these flags reports for what `act` does; null if none. */
function wakeUp(p, flags, act) {
  const { cursor } = p.json("status");
  act();
  const { code, out } = p.run("wait", "--since", `${cursor}`, "--timeout", "0", "--json", ...flags);
  expect([0, 5]).toContain(code);
  return code === 0 ? JSON.parse(out).changes.map((change) => change.kind) : null;
}

test("a parked wait wakes for a queue created after it started, and creates nothing itself", async () => {
  const p = project();
  const waiter = p.start("wait", "--since", "0");
  expect(p.fails(5, "wait", "--timeout", "150").hint).toContain("--since 0");
  expect(existsSync(p.db)).toBe(false);
  p.ok("add", "first", "--by", "ana");
  expect(await waiter.ended).toMatchObject({
    code: 0,
    out: expect.stringMatching(/ana added #1 first\ncursor 1\n$/),
  });
});

test("without --since only what happens next counts", async () => {
  const p = project();
  p.ok("add", "old");
  p.fails(5, "wait", "--timeout", "50");
  const waiter = p.start("wait", "--json");
  await eventually(() => p.ok("add", "new") && waiter.seen.out !== "");
  expect(JSON.parse((await waiter.ended).out).changes[0].title).toBe("new");
});

test("a change that is undone at once still wakes it, and one outside its view does not", () => {
  const p = project();
  p.ok("add", "a", "--labels", "docs");
  const claimAndRelease = () => p.ok("claim", "1", "--by", "ana") + p.ok("release", "1");
  expect(wakeUp(p, ["--status", "claimed"], claimAndRelease)).toEqual(["claimed", "released"]);
  expect(wakeUp(p, ["--claimed-by", "ana"], claimAndRelease)).toEqual(["claimed", "released"]);
  expect(wakeUp(p, ["--status", "blocked"], claimAndRelease)).toBeNull();
  expect(wakeUp(p, ["--label", "ci"], claimAndRelease)).toBeNull();
  expect(wakeUp(p, ["--hide-tasks"], claimAndRelease)).toBeNull();
  expect(wakeUp(p, ["--label", "DOCS"], () => p.ok("update", "1", "--labels", ""))).toEqual(["updated"]);
  expect(wakeUp(p, [], () => p.ok("done", "1"))).toEqual(["done"]);
  expect(wakeUp(p, [], () => p.ok("update", "1", "--note", "on a finished task"))).toBeNull();
});

test("it follows only the watched messages", () => {
  const p = project({ env: { PIGEON_BY: "codex" } });
  const post = (body, by) => () => p.ok("message", "add", body, "--by", by);
  expect(wakeUp(p, [], post("hello all", "ana"))).toEqual(["messaged"]);
  expect(wakeUp(p, [], () => p.ok("message", "ack", "1", "--by", "claude"))).toBeNull();
  expect(wakeUp(p, ["--hide-messages"], post("hidden", "ana"))).toBeNull();
  expect(wakeUp(p, ["--mentions-only"], post("@claude not for codex", "ana"))).toBeNull();
  expect(wakeUp(p, ["--messages", "unread"], post("my own", "codex"))).toBeNull();
  expect(wakeUp(p, [], () => p.ok("message", "ack", "4", "--by", "claude"))).toEqual(["acked"]);
  const postAndResolve = () => post("@codex gone again", "ana")() + p.ok("message", "resolve", "5");
  expect(wakeUp(p, ["--mentions-only"], postAndResolve)).toEqual(["messaged", "resolved"]);
});

test("an unread mention from before it started wakes it once, and stays unread", () => {
  const p = project();
  p.ok("message", "add", "@codex @claude @ana early", "--by", "andrew");
  expect(p.ok("wait", "--by", "codex", "--timeout", "0")).toContain("early");
  p.fails(5, "wait", "--by", "codex", "--timeout", "0");
  expect(p.json("status", "--by", "codex").unread).toBe(1);
  p.ok("wait", "--by", "claude", "--timeout", "0");
  p.ok("message", "ack", "1", "--by", "ana");
  p.fails(5, "wait", "--by", "ana", "--timeout", "0");
});

test("chained cursors report every change exactly once while a writer races", async () => {
  const p = project();
  const client = await p.client();
  const writing = (async () => {
    for (const n of range(1200)) {
      await client.call(addTask, { title: `task ${n}` });
      if (n > 600 && n % 20 === 0) await Bun.sleep(3);
    }
  })();
  const seen = [];
  for (let cursor = 0; seen.length < 1200; ) {
    const result = JSON.parse((await p.start("wait", "--since", `${cursor}`, "--json").ended).out);
    seen.push(...result.changes.map((change) => change.taskId));
    cursor = result.cursor;
  }
  await writing;
  expect(seen).toEqual(range(1200));
});

test("a cursor from another queue is refused", () => {
  expect(project().fails(2, "wait", "--since", "7").message).toContain("ahead");
});

test("piped, watch prints a plain frame only when its list changes", async () => {
  const p = project();
  p.ok("add", "first");
  const watcher = p.start("watch", "--columns", "id,title", "--status", "pending", "--interval", "5");
  await eventually(() => watcher.seen.out.includes("first"));
  p.ok("message", "add", "not a task");
  p.ok("update", "1", "--note", "not a shown column");
  p.ok("add", "second");
  await eventually(() => watcher.seen.out.includes("second"));
  expect(await watcher.kill("SIGTERM")).toEqual({
    code: 0,
    err: "",
    out: "ID  TITLE\n#1  first\n\n---\nID  TITLE\n#1  first\n#2  second\n",
  });
  expect(readdirSync(dirname(p.db))).not.toContain("pigeon.db-wal");
});

test("without a terminal, monitor prints plain frames and --once prints one", async () => {
  const p = project({ env: { PIGEON_BY: "codex" } });
  p.ok("add", "the task");
  p.ok("message", "add", "@codex for you", "--by", "ana");
  p.ok("message", "add", "chatter", "--by", "ana");
  p.ok("message", "add", "old news", "--by", "ana");
  p.ok("message", "resolve", "3");
  const shown = (...flags) => {
    const frame = p.ok("monitor", "--once", ...flags);
    return ["2 unread", "the task", "for you", "chatter", "old news"]
      .filter((text) => frame.includes(text))
      .join();
  };
  expect(shown()).toBe("2 unread,the task,for you,chatter");
  expect(shown("--compact", "--output", "table", "--hide-messages")).toBe("2 unread,the task");
  expect(shown("--hide-status", "--hide-tasks", "--mentions-only")).toBe("for you");
  expect(shown("--messages", "all", "--all-messages")).toEndWith("old news");
  expect(p.json("monitor", "--once")).toMatchObject({ tasks: [{ id: 1 }], messages: [{ id: 1 }, { id: 2 }] });
  const monitor = p.start("monitor");
  p.ok("add", "a later task");
  await eventually(() => monitor.seen.out.includes("a later task"));
  expect(monitor.seen.out).not.toContain("\x1b");
});

test("outside Git, a queue deleted under a watcher ends it with a message, and its content is rescued", async () => {
  const p = project({ git: false });
  p.ok("add", "precious");
  const watcher = p.with({ TMPDIR: p.home }).start("watch");
  await eventually(() => watcher.seen.out.includes("precious"));
  rmSync(dirname(p.db), { recursive: true });
  const { code, err } = await watcher.ended;
  expect(code).toBe(1);
  const [, copy] = /saved to (\S+)\./.exec(err);
  expect(p.with({ PIGEON_DB: copy }).ok("list")).toContain("precious");
});

test.each(["local", "remote"])(
  "a %s wait finds a change behind a long backlog, even with no time to wait",
  async (where) => {
    const host = project();
    host.sh("seq 1600 | pigeon add --file -");
    host.ok("add", "the one", "--labels", "rare");
    const p = where === "local" ? host : (await serving(host)).client;
    for (const timeout of ["0", "20000"]) {
      expect(p.json("wait", "--since", "0", "--label", "rare", "--timeout", timeout)).toMatchObject({
        changes: [{ title: "the one" }],
        cursor: 1601,
      });
    }
    expect(p.fails(5, "wait", "--since", "0", "--label", "none", "--timeout", "0").hint).toContain(
      "--since 1601",
    );
  },
);
