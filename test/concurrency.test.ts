import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../scripts/random";
import { addTask } from "../src/commands/tasks/edit";
import { ascending, ids, project, range, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

/** Claims and finishes until nothing is left. Any other outcome fails the test. */
async function drain(p, by) {
  const claimed = [];
  for (;;) {
    const claim = await p.start("claim", "--by", by, "--json").ended;
    if (claim.code === 5) return claimed;
    expect(claim).toMatchObject({ code: 0, err: "" });
    const { id } = JSON.parse(claim.out).task;
    claimed.push(id);
    expect(await p.start("done", `${id}`, "--by", by).ended).toMatchObject({ code: 0, err: "" });
  }
}

test.each([
  ["their own names", (worker) => `worker${worker}`],
  ["one name", () => "codex"],
])("16 workers under %s claim each task exactly once", async (_, nameOf) => {
  const p = project();
  const client = await p.client();
  for (const n of range(120)) await client.call(addTask, { title: `task ${n}` });
  client.close();
  const claimed = await Promise.all(range(16).map((worker) => drain(p, nameOf(worker))));
  expect(ascending(claimed.flat())).toEqual(range(120));

  const copy = join(p.home, "copy.db");
  copyFileSync(p.db, copy);
  expect(p.with({ PIGEON_DB: copy }).json("status").counts).toMatchObject({
    pending: 0,
    claimed: 0,
    blocked: 0,
    done: 120,
  });
});

test("16 workers that start on a queue that does not exist yet all succeed, and one creates it", async () => {
  for (const _ of range(5)) {
    const p = project();
    const work = async (worker) => {
      const added = await p.start("add", `task ${worker}`).ended;
      expect(added).toMatchObject({ code: 0 });
      return { said: added.err, claimed: await drain(p, "codex") };
    };
    const results = await Promise.all(range(16).map(work));
    expect(ascending(results.flatMap((result) => result.claimed))).toEqual(range(16));
    expect(results.map((result) => result.said).join("")).toBe(`Created a new queue at ${p.db}\n`);
  }
});

test("of 8 racers for one id exactly one wins", async () => {
  const p = project();
  for (const id of range(8)) {
    p.ok("add", "prize");
    const results = await Promise.all(
      range(8).map((racer) => p.start("claim", `${id}`, "--by", `r${racer}`).ended),
    );
    const codes = results.map((result) => result.code);
    expect(ascending(codes)).toEqual([0, 4, 4, 4, 4, 4, 4, 4]);
    expect(p.json("show", `${id}`).task.claimedBy).toBe(`r${codes.indexOf(0) + 1}`);
  }
});

test("kill -9 at any moment loses nothing acknowledged and leaves no half-write", async () => {
  const p = project();
  const random = seededRandom(9);
  const acknowledged = [];
  let killed = 0;
  let patience = 20;
  while (acknowledged.length < 40 || killed < 40) {
    const writer = p.start("add", "task", "--note", "x".repeat(90_000), "--json");
    await Bun.sleep(patience * (0.8 + 0.4 * random()));
    const { code, out } = await writer.kill();
    if (out.endsWith("\n")) acknowledged.push(JSON.parse(out).task.uid);
    if (code !== 0) killed++;
    // Keeps the kills close to the moment of the commit, however fast the machine is.
    patience *= out ? 0.95 : 1.05;
  }
  const { tasks } = p.json("list");
  expect(tasks.map((task) => task.uid)).toEqual(expect.arrayContaining(acknowledged));
  expect(p.json("log", "--limit", "9999").events.map((event) => event.taskId)).toEqual(ids(tasks));
  expect(p.json("doctor").ok).toBe(true);
});

test("reads work while another process holds the write lock, and a write waits its turn", async () => {
  const p = project();
  p.ok("add", "a");
  const holder = new Database(p.db);
  holder.run("begin immediate; update tasks set title = 'uncommitted'");
  const writer = p.start("add", "b");
  expect(p.json("list").tasks).toMatchObject([{ title: "a" }]);
  expect(p.json("status").counts.pending).toBe(1);
  expect(p.json("show", "1").history).toHaveLength(1);
  holder.run("rollback");
  holder.close();
  expect((await writer.ended).code).toBe(0);
});
