import { expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { soak } from "../scripts/soak";
import { afterTest, eventually, project, TIMEOUT_MS } from "./support/project";
import { serving } from "./support/server";
import { unprivileged } from "./support/unprivileged";

setDefaultTimeout(TIMEOUT_MS);

function used(options) {
  const p = project(options);
  p.ok("add", "precious");
  return p;
}

test("a short soak with random kills and cleans holds no task twice and loses nothing", async () => {
  const { acknowledged, kills, cleans } = await soak(6);
  expect(acknowledged).toBeGreaterThan(0);
  expect(kills).toBeGreaterThan(0);
  expect(cleans).toBeGreaterThan(0);
});

test("a write that the disk has no room for fails clearly and leaves the queue as it was", () => {
  const p = used();
  const backup = p.write("backup.json", "the last good backup");
  const limited = (kib, command) => p.sh(`trap '' XFSZ; ulimit -f ${kib}; ${command}`);
  expect(limited(64, `pigeon add big --note ${"x".repeat(99_000)}`)).toMatchObject({
    code: 1,
    err: expect.stringContaining("free space"),
  });
  p.ok("update", "1", "--note", "x".repeat(99_000));
  expect(limited(64, "pigeon snapshot export --file backup.json").code).toBe(1);
  expect(readFileSync(backup, "utf8")).toBe("the last good backup");
  expect(p.json("list").tasks).toMatchObject([{ title: "precious" }]);
  expect(p.json("doctor").ok).toBe(true);
});

test("in a read-only folder the queue can be read, and a write says what is wrong", () => {
  const p = used();
  chmodSync(dirname(p.db), 0o555);
  afterTest(() => chmodSync(dirname(p.db), 0o755));
  for (const args of [["list"], ["search", "precious"]])
    expect(unprivileged(p, ...args)).toMatchObject({ code: 0, out: expect.stringContaining("precious") });
  expect(unprivileged(p, "add", "b")).toMatchObject({ code: 1, err: expect.stringContaining("writable") });
});

test("a corrupt queue is reported by name and left as it is", () => {
  const p = used();
  const damaged = readFileSync(p.db).fill(0xff, 4096);
  writeFileSync(p.db, damaged);
  for (const args of [["list"], ["add", "b"], ["snapshot", "export"]]) {
    expect(p.fails(1, ...args)).toMatchObject({
      code: "storage",
      message: expect.stringContaining(p.db),
      hint: expect.stringContaining("db restore"),
    });
  }
  expect(readFileSync(p.db)).toEqual(damaged);
});

test("outside Git, a server whose queue is deleted refuses writes, and the rescued copy restores everything", async () => {
  const host = used({ git: false }).with({ TMPDIR: project().home });
  const { client } = await serving(host);
  client.ok("add", "only in the log");
  rmSync(dirname(host.db), { recursive: true });
  client.fails(1, "list");
  const { message, hint } = client.fails(1, "add", "into the void");
  expect(message).toContain("was deleted");
  host.sh(/`(pigeon db merge .*?)`/.exec(hint)[1]);
  expect(client.json("list").tasks.map(({ title }) => title)).toEqual(["precious", "only in the log"]);
});

test("a waiter is told when the queue is replaced under it", async () => {
  const p = used().with({ TMPDIR: project().home });
  const watcher = p.start("watch");
  await eventually(() => watcher.seen.out.includes("precious"));
  renameSync(used().db, p.db);
  expect(await watcher.ended).toMatchObject({ code: 1, err: expect.stringContaining("deleted or replaced") });
});
