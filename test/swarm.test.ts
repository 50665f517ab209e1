import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { seededRandom } from "../scripts/random";
import { addTask } from "../src/commands/tasks/edit";
import { ascending, ids, project, range, TIMEOUT_MS } from "./support/project";
import { serving } from "./support/server";
import { monitorOf } from "./support/terminal";

setDefaultTimeout(TIMEOUT_MS);

function chain() {
  const p = project();
  p.ok("add", "design");
  p.ok("add", "build", "--after", "1");
  p.ok("add", "ship", "--after", "#2,1");
  return p;
}

function age(p, id, hours) {
  const db = new Database(p.db);
  db.run("update tasks set updatedAt = ? where id = ?", [
    new Date(Date.now() - hours * 3_600_000).toISOString(),
    id,
  ]);
  db.close();
}

test("a task that waits stays visible, is skipped by claim and is freed by done", () => {
  const p = chain();
  expect(p.ok("list")).toContain("pending (after #1, #2)");
  expect(ids(p.json("list", "--ready").tasks)).toEqual([1]);
  expect(p.json("claim").task.id).toBe(1);
  p.fails(5, "claim");
  expect(p.fails(4, "claim", "3").message).toContain("#1, #2");
  const { cursor } = p.json("status");
  expect(p.ok("done", "1")).toBe("Finished #1  design\nFreed #2  build\n");
  expect(p.json("wait", "--ready", "--since", `${cursor}`).changes).toMatchObject([
    { kind: "freed", taskId: 2 },
  ]);
  expect(p.json("show", "2")).toMatchObject({
    task: { after: [1], waitingFor: [] },
    prerequisites: [{ id: 1 }],
    dependents: [{ id: 3 }],
  });
  p.ok("reopen", "1");
  expect(ids(p.json("list", "--ready").tasks)).toEqual([1]);
  expect(p.json("claim", "3", "--force").task.status).toBe("claimed");
  expect(p.json("update", "2", "--after", "").task).toMatchObject({ after: [], waitingFor: [] });
});

test("a cycle is refused and shown, as is a prerequisite that does not exist", () => {
  const p = chain();
  p.ok("update", "3", "--after", "2");
  expect(p.fails(2, "update", "1", "--after", "3").message).toContain("#1 after #3 after #2 after #1");
  expect(p.fails(2, "update", "1", "--after", "1").message).toContain("#1 after #1");
  p.fails(3, "add", "a", "--after", "4");
  expect(p.json("list").tasks.map((task) => task.after)).toEqual([[], [1], [2]]);
});

test("claim chooses by label and by priority, and by age otherwise", () => {
  const p = project();
  for (const [priority, label] of [
    ["low", "a"],
    ["normal", "docs"],
    ["urgent", "a"],
    ["high", "Docs"],
    ["urgent", "a"],
  ]) {
    p.ok("add", "t", "--priority", priority, "--labels", label);
  }
  const claim = (...flags) => p.json("claim", ...flags).task.id;
  expect([
    claim("--order", "priority"),
    claim("--label", "docs", "--order", "priority"),
    claim("--label", "DOCS"),
    claim(),
  ]).toEqual([3, 4, 2, 1]);
  p.fails(5, "claim", "--label", "docs");
  p.fails(2, "claim", "5", "--label", "docs");
});

test("16 waiting workers finish a random 500-task graph: each task once, none before its prerequisites", async () => {
  const p = project();
  const client = await p.client();
  const random = seededRandom(5);
  for (const id of range(500)) {
    const after =
      id === 1
        ? []
        : range(Math.floor(random() * 4)).map(() => Math.max(1, id - 1 - Math.floor(random() * 40)));
    await client.call(addTask, { title: `task ${id}`, after });
  }
  const claimed = [];
  const waiters = [];
  const work = async (by) => {
    while (claimed.length < 500) {
      const waiter = p.start("claim", "--wait", "--by", by, "--json");
      waiters.push(waiter);
      const { task, error } = JSON.parse((await waiter.ended).out || "{}");
      if (!task) return expect({ claimed: claimed.length, error }).toMatchObject({ claimed: 500 });
      if (claimed.push(task.id) === 500) for (const parked of waiters.slice(-200)) parked.kill();
      expect((await p.start("done", `${task.id}`, "--by", by).ended).code).toBe(0);
    }
  };
  await Promise.all(range(16).map((n) => work(`worker${n}`)));
  expect(ascending(claimed)).toEqual(range(500));
  const { events } = p.json("log", "--limit", "99999");
  const moment = (kind, id) => events.find((event) => event.kind === kind && event.taskId === id).id;
  for (const task of p.json("list", "--status", "done").tasks) {
    for (const earlier of task.after)
      expect(moment("done", earlier)).toBeLessThan(moment("claimed", task.id));
  }
});

test("claim --wait times out, and with an id waits for that task", async () => {
  const p = chain();
  expect(p.fails(5, "claim", "--wait", "--label", "none", "--timeout", "50").code).toBe("timeout");
  const waiter = p.start("claim", "2", "--wait");
  p.ok("done", "1");
  expect((await waiter.ended).out).toBe("Claimed #2  build\n");
  p.fails(4, "claim", "1", "--wait");
});

test.each(["local", "remote"])("a %s waiter that has gone never receives a task", async (where) => {
  const host = project();
  const p = where === "local" ? host : (await serving(host)).client;
  const gone = ["SIGKILL", "SIGTERM", "SIGINT"].map((signal) => [
    p.start("claim", "--wait", "--by", "gone"),
    signal,
  ]);
  const patient = p.start("claim", "--wait", "--by", "patient");
  await Bun.sleep(300);
  for (const [waiter, signal] of gone) expect((await waiter.kill(signal)).code).not.toBe(0);
  host.ok("add", "first");
  host.ok("add", "second");
  await patient.ended;
  expect(host.json("list").tasks.map((task) => task.claimedBy)).toEqual(["patient", null]);
  p.sh("(sleep 0.2; pigeon claim --wait --by unread) | true");
  expect(host.json("show", "2").task.status).toBe("pending");
});

test("a waiter stopped while it queues for the lock gives its task back", async () => {
  const p = chain();
  const holder = new Database(p.db);
  holder.run("begin immediate");
  const waiter = p.start("claim", "--wait");
  await Bun.sleep(500);
  const ended = waiter.kill("SIGTERM");
  holder.close();
  expect((await ended).code).not.toBe(0);
  expect(p.json("status").counts.claimed).toBe(0);
});

test("an idle claim is marked stale everywhere, and only release --stale takes it away", () => {
  const p = project();
  for (const [id, hours] of [
    [1, 5],
    [2, 1],
    [3, 0],
  ]) {
    p.ok("add", "t");
    p.ok("claim", "--by", "codex");
    age(p, id, hours);
  }
  expect(p.json("list").tasks.map((task) => task.stale)).toEqual([true, false, false]);
  expect(p.ok("list")).toMatch(/#1 +claimed \(stale\)/);
  expect(p.ok("monitor", "--once")).toMatch(/1 stale.*claimed \(stale\)/s);
  expect(p.ok("doctor")).toContain("No recent activity on #1.");
  p.ok("config", "--stale-after", "45 minutes");
  expect(p.json("status").stale).toBe(2);
  expect(ids(p.with({ PIGEON_STALE_AFTER: "1h30m" }).json("list", "--stale").tasks)).toEqual([1]);
  expect(p.fails(2, "release", "--stale", "30").message).toContain("not a duration");
  expect(ids(p.json("release", "--stale", "30m", "--by", "andrew").tasks)).toEqual([1, 2]);
  expect(p.ok("show", "1")).toMatch(
    /andrew released\s+The claim had been idle for over 30m.\s+was codex's claim/,
  );
  expect(p.json("status").counts).toMatchObject({ pending: 2, claimed: 1 });
});

test("labels shows each label's progress, in any letter case", () => {
  const p = project();
  for (const labels of ["V2,docs", "v2", "v2", "v2"]) p.ok("add", "t", "--labels", labels);
  p.ok("done", "1");
  expect(p.ok("labels")).toBe(`docs  ${"█".repeat(20)}  1/1\nV2    ${"█".repeat(5)}${"░".repeat(15)}  1/4\n`);
});

test("the monitor shows what a task waits for and frees, searches, and shows label progress", async () => {
  const p = chain();
  p.ok("update", "1", "--labels", "v2");
  const m = await monitorOf(p);
  await m.sees("pending (after #1)");
  await m.press("d", "Finished #1. Freed #2.");
  await m.press("l", /v2 +█+ +1\/1/);
  await m.press("l", "BROWSE");
  await m.press("/design\r", /FOUND.*› #1 +done/s);
  await m.press("\x1b", /BROWSE.*› #2/s);
  await m.press("jc", "waits for #2");
  await m.press("C", "Claimed #3");
});

test("a task is given back as it was, whatever the project requires", () => {
  const p = chain();
  p.ok("config", "--require", "release.note,block.blockedBy");
  p.ok("block", "1", "--note", "n", "--blocked-by", "ops");
  expect(p.sh("pigeon claim 1 --wait --by gone --json > /dev/full")).toMatchObject({
    code: 1,
    err: expect.stringContaining("output was lost"),
  });
  expect(p.json("show", "1").task).toMatchObject({
    status: "blocked",
    blockedBy: "ops",
    claimedBy: null,
    claimedAt: null,
  });
});
