import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { agent } from "./support/mcp";
import { afterTest, ascending, project, projectWith, range, TIMEOUT_MS } from "./support/project";
import { serving } from "./support/server";

setDefaultTimeout(TIMEOUT_MS);

test("a dash reads every long text from stdin, backticks and all", () => {
  const p = projectWith(["a"]);
  const text = "run `make` and $HOME\n  then 🐦";
  for (const [line, read] of [
    ["add b --note -", ({ task }) => task.note],
    ["update 1 --note=-", ({ task }) => task.note],
    ["block 2 --note -", ({ task }) => task.note],
    ["comment 1 -", () => p.json("show", "1").history.at(-1).text],
    ["message add -", ({ message }) => message.body],
    ["message reply 1 -", ({ message }) => message.body],
    ["decision add -", ({ decision }) => decision.text],
    ["handoff save --summary -", ({ handoff }) => handoff.summary],
    ["handoff edit 1 --summary -", ({ handoff }) => handoff.summary],
  ]) {
    const { out } = p.sh(`pigeon ${line} --json`, `\ufeff${text.replace("\n", "\r\n")}\n`);
    expect([line, read(JSON.parse(out))]).toEqual([line, text]);
  }
});

test("stdin that is empty, endless or asked for twice is refused, and the note stays", () => {
  const p = project();
  p.ok("add", "a", "--note", "kept");
  for (const [line, cause] of [
    ["pigeon update 1 --note -", "empty"],
    ["yes | pigeon update 1 --note -", "100,000 characters"],
    ["echo b | pigeon add --file - --note -", "only once"],
  ])
    expect(p.sh(line)).toMatchObject({ code: 2, err: expect.stringContaining(cause) });
  expect(p.json("list").tasks).toMatchObject([{ note: "kept" }]);
});

test("sixteen agents that add and remove labels and prerequisites at once all land", async () => {
  const p = project();
  p.sh("seq 33 | pigeon add --file -");
  const [old, fresh] = [range(16).map((n) => n + 1), range(16).map((n) => n + 17)];
  p.ok("update", "1", "--labels", `keep,${old.map((n) => `Old${n}`)}`, "--after", `${old}`);
  const edit = (n) => [
    "--add-label",
    `new${n}`,
    "--remove-label",
    `old${n}`,
    "--add-after",
    `${n + 16}`,
    "--remove-after",
    `${n}`,
  ];
  await Promise.all(old.map((n) => p.start("update", "1", ...edit(n)).ended));
  const { task } = p.json("show", "1");
  expect(task.labels.toSorted()).toEqual(["keep", ...old.map((n) => `new${n}`)].sort());
  expect([task.after, task.waitingFor]).toEqual([fresh, fresh]);
});

test("adding keeps the rules of the whole list, and adding twice changes nothing", () => {
  const p = projectWith(["a", "b"]);
  const { task } = p.json("update", "2", "--add-after", "1", "--add-label", "CI");
  expect(p.json("update", "2", "--add-after", "#1", "--add-label", "ci").task).toEqual(task);
  expect(p.fails(2, "update", "1", "--add-after", "2").message).toContain("cycle");
  expect(p.fails(2, "update", "2", "--add-label", `${range(50)}`).message).toContain("limit of 50");
  expect(p.fails(2, "update", "2", "--add-label", "x", "--remove-label", "X").message).toContain("in both");
  p.fails(3, "update", "2", "--add-after", "9");
});

test("of those who read one version of a task, --if-unchanged lets exactly one write", async () => {
  const p = project();
  const { updatedAt } = p.json("add", "a").task;
  const results = await Promise.all(
    range(8).map((n) => p.start("update", "1", "--note", `${n}`, "--if-unchanged", updatedAt).ended),
  );
  expect(ascending(results.map(({ code }) => code))).toEqual([0, 4, 4, 4, 4, 4, 4, 4]);
  expect(p.json("show", "1").task.note).toBe(`${results.findIndex(({ code }) => code === 0) + 1}`);
  p.fails(2, "update", "1", "--note", "n", "--if-unchanged", "yesterday");
});

test("over MCP null means not given, a blank clears, and JSON inside a string is read as what it is", async () => {
  const p = projectWith(["a", "b"]);
  const { call, fails } = await agent(p, "ana");
  const update = async (params) => {
    await call("updateCard", { cardId: "2", intent: "i", ...params });
    return p.json("show", "2").task;
  };
  const kept = { note: "[1]", url: "https://example.com/", labels: ["a", "b"], after: [1] };
  expect(await update({ ...kept, labels: '["a","b"]', after: "[1]" })).toMatchObject(kept);
  expect(
    await update({ title: "12", note: null, url: null, labels: null, after: null, priority: null }),
  ).toMatchObject({ ...kept, title: "12" });
  expect(await update({ title: "b", labels: "null" })).toMatchObject(kept);
  for (const labels of ["['a','b']", '["a",'])
    expect((await fails("updateCard", { cardId: 2, intent: "i", labels })).message).toContain("not JSON");
  expect(await update({ note: "", url: " ", labels: "1.10" })).toMatchObject({
    note: null,
    url: null,
    labels: ["1.10"],
  });
  const { tasks } = await call("runTool", {
    tool: "listTasks",
    params: '{"limit": "1", "all": "true", "label": null}',
  });
  expect(tasks).toHaveLength(1);
  await call("runTool", {
    tool: "planCard",
    params: { cardId: 1, steps: '["x, y", "z"]', acceptance: "[ ] done" },
  });
  expect(p.json("show", "1").task.plan).toEqual({ steps: ["x, y", "z"], acceptance: ["[ ] done"] });
});

test.each(["local", "remote"])(
  "while the lock is held, a %s waiter keeps to its timeout, hears signals and claims nothing",
  async (route) => {
    const host = projectWith(["a"]);
    host.ok("message", "add", "@ana hello");
    const p = route === "local" ? host : (await serving(host)).client;
    const holder = new Database(host.db);
    afterTest(() => holder.close());
    holder.run("begin immediate");
    const patient = p.start("claim", "--wait");
    expect(await p.start("claim", "--wait", "--timeout", "500").ended).toMatchObject({
      code: 5,
      err: expect.stringContaining("write lock"),
    });
    expect((await patient.kill("SIGTERM")).code).toBe(130);
    expect((await p.start("wait", "--by", "ana", "--timeout", "0").ended).out).toContain("hello");
    holder.close();
    expect(p.json("claim").task.id).toBe(1);
  },
);

test("--if-unchanged notices an older edit that a merge has brought in", () => {
  const p = projectWith(["one"]);
  p.ok("db", "backup", "--file", "copy.db");
  p.with({ PIGEON_DB: "copy.db" }).ok("update", "1", "--note", "theirs");
  const { updatedAt } = p.json("update", "1", "--priority", "high").task;
  p.ok("db", "merge", "--from", "copy.db", "--apply");
  p.fails(4, "update", "1", "--note", "mine", "--if-unchanged", updatedAt);
});
