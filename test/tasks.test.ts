import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync } from "node:fs";
import { ids, project, range, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

test("a task goes from added to done, and its JSON keeps the documented shape", () => {
  const p = project();
  const flags = [
    "--url",
    "https://example.com/3",
    "--note",
    "context",
    "--priority",
    " HIGH",
    "--labels",
    "npm, Release,release,",
  ];
  const { task } = p.json("add", "  Fix publish ", ...flags);
  expect(task).toMatchObject({
    id: 1,
    status: "pending",
    priority: "high",
    title: "Fix publish",
    url: "https://example.com/3",
    labels: ["npm", "Release"],
    note: "context",
    claimedBy: null,
    blockedBy: null,
    claimedAt: null,
    blockedAt: null,
    doneAt: null,
  });
  expect(task.uid).toMatch(/^[a-z][a-z0-9]{12}$/);
  expect(new Date(task.createdAt).toISOString()).toBe(task.updatedAt);
  expect(p.json("claim", "--by", " @Codex ").task).toMatchObject({ status: "claimed", claimedBy: "codex" });
  const finished = p.json("done", task.uid.toUpperCase()).task;
  expect(finished).toMatchObject({ status: "done", claimedBy: "codex", doneAt: finished.updatedAt });
  expect(p.json("show", "#1").task).toEqual(finished);
  expect(p.json("status").counts).toMatchObject({ pending: 0, claimed: 0, blocked: 0, done: 1 });
});

const SET_UP = {
  pending: [],
  claimed: ["claim", "1"],
  blocked: ["block", "1", "--note", "n"],
  done: ["done", "1"],
};
const MOVES = {
  claim: { pending: "claimed", blocked: "claimed" },
  release: { claimed: "pending", blocked: "pending" },
  block: { pending: "blocked", claimed: "blocked", blocked: "blocked" },
  done: { pending: "done", claimed: "done", blocked: "done", done: "done" },
  reopen: { done: "pending" },
};

test.each(Object.keys(MOVES))(
  "%s works from its own states and is a harmless conflict from the rest",
  (move) => {
    for (const [from, setUp] of Object.entries(SET_UP)) {
      const p = project({ git: false });
      p.ok("add", "a");
      if (setUp.length > 0) p.ok(...setUp);
      const before = p.json("show", "1");
      const args = [move, "1", ...(move === "block" ? ["--note", "why"] : [])];
      if (MOVES[move][from]) expect(p.json(...args).task.status).toBe(MOVES[move][from]);
      else expect(p.fails(4, ...args).message).toContain(from);
      if (!MOVES[move][from] || (move === "done" && from === "done"))
        expect(p.json("show", "1")).toEqual(before);
    }
  },
);

test("a claim cannot be taken again, even under the same name", () => {
  const p = project();
  p.ok("add", "a");
  p.ok("claim", "1", "--by", "codex");
  expect(p.fails(4, "claim", "1", "--by", "codex").message).toContain("codex");
  expect(p.fails(5, "claim").code).toBe("nothing_to_claim");
});

test("a blocked task keeps its owner, who alone can take it up again", () => {
  const p = project();
  p.ok("add", "a");
  p.ok("claim", "--by", "codex");
  expect(p.json("block", "1", "--note", "token", "--blocked-by", "npm").task).toMatchObject({
    claimedBy: "codex",
    blockedBy: "npm",
  });
  p.fails(4, "claim", "1", "--by", "claude");
  p.fails(4, "claim", "1");
  expect(p.json("claim", "1", "--by", "CODEX").task).toMatchObject({
    blockedBy: null,
    blockedAt: null,
    note: "token",
  });
});

test.each([["done"], ["release"], ["block", "--note", "n"]])(
  "%s spares another's claim when the caller is named",
  (...[move, ...rest]) => {
    const flags = rest.filter((word) => typeof word === "string");
    const claimed = () => {
      const p = project({ git: false });
      p.ok("add", "a");
      p.ok("claim", "--by", "codex");
      return p;
    };
    const named = claimed();
    named.fails(4, move, "1", "--by", "claude", ...flags);
    named.with({ PIGEON_BY: "claude" }).fails(4, move, "1", ...flags);
    expect(named.run(move, "1", "--by", "claude", "--force", ...flags).code).toBe(0);
    expect(claimed().run(move, "1", ...flags)).toMatchObject({ code: 0, err: "Task 1 was codex's claim.\n" });
    const configured = claimed();
    configured.ok("config", "--by", "andrew");
    expect(configured.run(move, "1", ...flags)).toMatchObject({
      code: 0,
      err: "Task 1 was codex's claim.\n",
    });
  },
);

test("every note and intent stays readable in show and log", () => {
  const p = project();
  p.ok("add", "a", "--note", "first", "--intent", "found in review");
  p.ok("add", "other", "--by", "claude");
  p.ok("update", "1", "--note", "second", "--by", "codex");
  p.ok("block", "1", "--note", "third");
  p.ok("done", "1", "--note", "fourth");
  p.ok("done", "1", "--note", "fifth");
  expect(p.json("update", "1", "--note", " ").task.note).toBeNull();
  const shown = p.ok("show", "1");
  for (const text of ["first", "second", "third", "fourth", "fifth", "why: found in review"])
    expect(shown).toContain(text);
  expect(p.json("log", "--by", "Codex").events).toMatchObject([
    { kind: "updated", changes: { note: { from: "first", to: "second" } } },
  ]);
  expect(p.json("log", "--task", "2").events).toMatchObject([{ kind: "added", title: "other" }]);
  expect(ids(p.json("log", "--limit", "2").events)).toEqual([6, 7]);
  expect(p.with({ PIGEON_BY: "codex" }).json("log").events).toHaveLength(7);
});

test("update changes only what it is given, and a blank clears", () => {
  const p = project();
  p.ok("add", "a", "--url", "https://example.com", "--note", "n", "--labels", "x");
  expect(p.json("update", "1", "--title", "b").task).toMatchObject({ title: "b", note: "n", labels: ["x"] });
  expect(p.json("update", "1", "--url", "", "--labels", "").task).toMatchObject({
    url: null,
    note: "n",
    labels: [],
  });
  p.fails(2, "update", "1");
  p.fails(2, "update", "1", "--title", " ");
});

test("list filters combine, and match in any letter case", () => {
  const p = project();
  p.ok("add", "1", "--labels", "Docs,Ärger", "--priority", "high");
  p.ok("add", "2", "--labels", "docs-site,a*[b]^");
  p.ok("add", "3", "--labels", "docs");
  p.ok("add", "4");
  p.ok("claim", "2", "--by", "codex");
  p.ok("done", "3");
  const listed = (...args) => ids(p.json("list", ...args).tasks);
  expect(listed()).toEqual([1, 2, 4]);
  expect(listed("--all")).toEqual([1, 2, 3, 4]);
  expect(listed("--status", "Done, claimed")).toEqual([2, 3]);
  expect(listed("--status", "active")).toEqual([1, 2, 4]);
  expect(listed("--all", "--label", "DOCS")).toEqual([1, 3]);
  expect(listed("--label", "docs", "--label", "äRGER")).toEqual([1]);
  expect(listed("--label", "A*[b]^")).toEqual([2]);
  expect(listed("--label", "*")).toEqual([]);
  expect(listed("--claimed-by", "@Codex")).toEqual([2]);
  expect(listed("--priority", "high,urgent")).toEqual([1]);
  expect(p.json("list", "--limit", "2")).toMatchObject({ tasks: [{ id: 1 }, { id: 2 }], more: true });
});

test.each([
  [["add", " "], "TITLE"],
  [["add", "x".repeat(501)], "500"],
  [["add", "a", "--note", "x".repeat(100_001)], "100,000"],
  [["add", "a", "--intent", "x".repeat(121)], "120"],
  [["add", "a", "--by", "x".repeat(65)], "64"],
  [["add", "a", "--labels", range(51).join()], "50"],
  [["add", "a", "--url", "example.com"], '"example.com"'],
  [["add", "a", "--url", "example.com:8080"], "not a URL"],
  [["add", "a", "--priority", "soon"], '"soon"'],
  [["block", "1", "--note", " "], "--note"],
  [["block", "1"], "--note"],
  [["done", "1.5"], '"1.5"'],
  [["list", "--limit", "0"], "--limit"],
  [["list", "--limit", "many"], '"many"'],
  [["list", "--status", "open"], '"open"'],
  [["list", "--columns", "id,owner"], '"owner"'],
])("bad input %# is refused by name and creates nothing", (args, cause) => {
  const p = project({ git: false });
  expect(p.fails(2, ...args).message).toContain(cause);
  expect(existsSync(p.db)).toBe(false);
});

test("limits count characters, not code units", () => {
  expect(project().json("add", "🐦".repeat(500)).task.title).toBe("🐦".repeat(500));
});

test("a required field is demanded from its own command only", () => {
  const p = project();
  p.ok("config", "--require", "claim.by,add.url,done.intent");
  expect(p.fails(2, "add", "a", "--url", "").hint).toContain("--url");
  p.ok("add", "a", "--url", "https://example.com");
  expect(p.fails(2, "claim").message).toContain("claim.by");
  p.with({ PIGEON_BY: "codex" }).ok("claim");
  p.fails(2, "done", "1");
  p.ok("done", "1", "--intent", "shipped");
  p.ok("config", "--clear-requirements");
  p.ok("add", "b");
  p.with({ PIGEON_REQUIRE: "CLAIM.BY" }).fails(2, "claim");
  expect(p.fails(2, "config", "--require", "claim.bye").hint).toContain("claim.by");
});

test("a notice or error that cannot be written leaves the exit code as it is", () => {
  const p = project();
  const code = (line) => p.sh(`pigeon ${line} 2>/dev/full`).code;
  expect(code("add first")).toBe(0);
  p.ok("claim", "--by", "ana");
  expect(["done 1 --by bob", "done 1", "show 9", "nonsense"].map(code)).toEqual([4, 0, 3, 2]);
  expect(p.json("show", "1").task.status).toBe("done");
});

test("a refusal names the input that would let it through", () => {
  const p = project({ env: { PIGEON_REQUIRE: "release.note,release.intent" } });
  p.ok("add", "a");
  p.ok("claim", "--by", "ana");
  expect(p.fails(4, "done", "1", "--by", "bob").needs).toEqual(["force"]);
  expect(p.fails(2, "release", "1").needs).toEqual(["note", "intent"]);
  expect(p.fails(4, "reopen", "1")).not.toHaveProperty("needs");
});
