import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const queueOf = (place) => place.json("status").db;

test("nested folders and nested or sibling worktrees share the main checkout's queue", () => {
  const p = project();
  p.write("src/deep/file", "");
  p.git("worktree", "add", "--quiet", ".worktrees/one");
  p.git("worktree", "add", "--quiet", "../two");
  p.write("../two/lib/file", "");
  for (const folder of [".", "src/deep", ".worktrees/one", "../two", "../two/lib", ".git/refs"]) {
    expect(queueOf(p.in(folder))).toBe(p.db);
  }
  expect(queueOf(p.in("../two/lib").with({ PIGEON_WORKTREE_LOCAL: "1" }))).toBe(p.in("../two").db);
  expect(queueOf(p.in("../two").with({ PIGEON_WORKTREE_LOCAL: "0" }))).toBe(p.db);
});

test("a submodule has its own queue, which its worktrees share", () => {
  const p = project();
  p.git("submodule", "--quiet", "add", project().cwd, "vendor/my lib");
  const sub = p.in("vendor/my lib");
  sub.git("worktree", "add", "--quiet", join(p.home, "sub-tree"));
  expect(queueOf(sub)).toBe(sub.db);
  expect(queueOf(p.in("../sub-tree"))).toBe(sub.db);
  expect(queueOf(p.in("vendor"))).toBe(p.db);
});

test.each(["bare.git", "holder/.git"])("the bare repository %s keeps the queue inside itself", (path) => {
  const p = project();
  p.git("clone", "--quiet", "--bare", ".", `../${path}`);
  const bare = p.in(`../${path}`);
  bare.git("worktree", "add", "--quiet", join(p.home, "tree"));
  expect(queueOf(bare)).toBe(bare.db);
  expect(queueOf(p.in("../tree"))).toBe(bare.db);
});

test("a checkout with a separate Git directory shares one queue with its worktrees", () => {
  const p = project();
  p.git("init", "--quiet", "--separate-git-dir", join(p.home, "store"));
  p.git("worktree", "add", "--quiet", "../tree");
  expect(queueOf(p.in("../tree"))).toBe(queueOf(p));
});

test("a worktree whose repository has moved is an error, not a second queue", () => {
  const p = project();
  p.git("worktree", "add", "--quiet", "../tree");
  const tree = p.in("../tree");
  renameSync(p.cwd, `${p.cwd}-moved`);
  expect(tree.fails(2, "add", "a").hint).toContain("git worktree repair");
});

test("outside Git the nearest queue above is used, else the current folder", () => {
  const p = project({ git: false });
  p.write("a/b/file", "");
  expect(queueOf(p.in("a/b"))).toBe(p.in("a/b").db);
  p.ok("init");
  expect(queueOf(p.in("a/b"))).toBe(p.db);
  p.in("a").git("init", "--quiet");
  expect(queueOf(p.in("a/b"))).toBe(p.in("a").db);
});

test("PIGEON_DB may be relative or start with ~, and its folders are made on write", () => {
  const p = project();
  expect(queueOf(p.with({ PIGEON_DB: "tmp/q.db" }))).toBe(join(p.cwd, "tmp/q.db"));
  p.with({ PIGEON_DB: "~/tasks/new/q.db" }).ok("add", "a");
  expect(existsSync(join(p.home, "tasks/new/q.db"))).toBe(true);
});
