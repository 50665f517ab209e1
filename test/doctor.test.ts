import { expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterTest, project, TIMEOUT_MS } from "./support/project";
import { unprivileged } from "./support/unprivileged";

setDefaultTimeout(TIMEOUT_MS);

function troubles(result) {
  const found = JSON.parse(result.out).findings.filter((finding) => finding.level !== "ok");
  for (const finding of found) expect(finding.fix).toBeString();
  return found.map(({ check, level, message }) => `${result.code} ${level} ${check}: ${message}`);
}

const examine = (p) => troubles(p.run("doctor", "--json"));

function used() {
  const p = project();
  p.ok("add", "a");
  return p;
}

test("a healthy queue has no findings, and its paths are printed", () => {
  const p = used();
  expect(examine(p)).toEqual([]);
  expect(p.ok("doctor")).toContain(p.db);
});

test("a damaged page is found", () => {
  const p = used();
  writeFileSync(p.db, readFileSync(p.db).fill(0xff, 4096, 4 * 4096));
  expect(examine(p)).toEqual([expect.stringContaining("1 problem integrity")]);
});

test("a newer schema is found", () => {
  const p = used();
  const bytes = readFileSync(p.db);
  bytes.writeUInt32BE(99, 60);
  writeFileSync(p.db, bytes);
  expect(examine(p)).toEqual([expect.stringContaining("newer Pigeon")]);
});

test("a folder that cannot be written is found", () => {
  const p = used();
  chmodSync(dirname(p.db), 0o555);
  afterTest(() => chmodSync(dirname(p.db), 0o755));
  expect(troubles(unprivileged(p, "doctor", "--json"))).toContain(
    `1 problem write access: ${dirname(p.db)} is not writable.`,
  );
});

test("a folder that cannot be entered is an error, not an empty queue", () => {
  const p = used();
  chmodSync(dirname(p.db), 0);
  afterTest(() => chmodSync(dirname(p.db), 0o755));
  expect(unprivileged(p, "list")).toMatchObject({ code: 1, out: "" });
});

test("broken config files and a misspelt key are found, and the other checks still run", () => {
  const p = used();
  const path = p.write(".pigeon/config.json", "{ oops");
  p.write("../.config/pigeon/config.json", '{ "colums": "id" }');
  expect(examine(p)).toEqual([
    expect.stringContaining('unknown key "colums"'),
    expect.stringContaining(`problem config: ${path}`),
  ]);
  expect(p.run("doctor").out).toContain("integrity");
});

test("a stray queue in another worktree is found", () => {
  const p = used();
  p.git("worktree", "add", "--quiet", "../tree");
  const tree = p.in("../tree");
  tree.with({ PIGEON_WORKTREE_LOCAL: "1" }).ok("add", "stray");
  expect(examine(p)).toEqual([`0 warning other queues: ${tree.db} is a separate queue.`]);
});

test("a synced folder and each service's conflict copy are found", () => {
  expect(examine(project({ env: { PIGEON_DB: "~/Dropbox/q.db" } }))).toEqual([
    expect.stringContaining("synced folder"),
  ]);
  const p = used();
  const copies = [
    "pigeon (Ana's conflicted copy 2026-01-02).db",
    "pigeon.sync-conflict-20260102-1.db",
    "pigeon 2.db",
    "pigeon-DESKTOP-7Q.db",
  ];
  for (const name of [...copies, "pigeon.backup.db"]) copyFileSync(p.db, join(dirname(p.db), name));
  expect(examine(p)).toHaveLength(copies.length);
});

test("with a queue chosen on purpose, it does not advise deleting the shared one", () => {
  const { findings } = used().with({ PIGEON_DB: "~/scratch.db" }).json("doctor");
  expect(findings.find(({ level }) => level === "warning").fix).toBe(
    "If you meant to share that one, unset PIGEON_DB.",
  );
});

test("a queue path beneath a file reads as empty, and doctor names the cause", () => {
  const p = project({ env: { PIGEON_DB: "file/q.db" } });
  p.write("file", "");
  expect(p.json("status").counts.pending).toBe(0);
  expect(examine(p)).toEqual([expect.stringContaining("is a file, not a folder")]);
});
