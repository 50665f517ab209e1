import { expect, setDefaultTimeout, test } from "bun:test";
import { mentionsIn } from "../src/commands/messages/mentions";
import { ids, project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

test.each([
  ["@Claude, see this (@codex-2). Thanks @a.b.", ["claude", "codex-2", "a.b"]],
  ["mail ana@example.com or josé@example.com", []],
  ["bump @scope/package and https://example.com/@user", []],
  ["请@codex看一下 @José @田中", ["codex", "josé", "田中"]],
  ["a bare @ and @@", []],
])("the mentions in %j are %j", (text, names) => {
  expect(mentionsIn(text)).toEqual(names);
});

test("a message has the documented shape, and a reply targets the author", () => {
  const p = project();
  expect(p.json("message", "add", "@claude look", "--by", "Codex", "--to", "@Ana,claude").message).toEqual({
    id: 1,
    uid: expect.any(String),
    body: "@claude look",
    by: "codex",
    mentions: ["claude", "ana"],
    replyTo: null,
    taskId: null,
    notice: null,
    direct: null,
    readBy: [],
    createdAt: expect.any(String),
    resolvedAt: null,
  });
  expect(p.json("message", "reply", "#1", "ok", "--by", "claude").message).toMatchObject({
    replyTo: 1,
    mentions: ["codex"],
  });
  expect(p.json("message", "reply", "1", "also", "--by", "codex").message.mentions).toEqual([]);
  p.fails(3, "message", "reply", "9", "to nobody");
  p.fails(2, "message", "add", " ");
  expect(p.fails(2, "message", "lst").hint).toContain("pigeon message list");
});

test("read state is per name, only ack changes it, and resolving hides a message from everybody", () => {
  const p = project();
  for (const body of ["@claude one", "two", "three"]) p.ok("message", "add", body, "--by", "codex");
  const listed = (...args) => ids(p.json("message", "list", ...args).messages);
  const unread = (name) => p.json("status", "--by", name).unread;
  expect(listed("--by", "claude")).toEqual([1, 2, 3]);
  expect(["codex", "claude"].map(unread)).toEqual([0, 3]);
  p.ok("message", "ack", "1", "--by", "claude");
  expect(p.json("message", "ack", "1", "--by", "claude").message.readBy).toEqual(["claude"]);
  expect(listed("--by", "claude", "--unread")).toEqual([2, 3]);
  expect(listed("--by", "ana", "--unread")).toEqual([1, 2, 3]);
  expect(listed("--mentioned", "@Claude")).toEqual([1]);
  p.ok("message", "resolve", "2");
  expect([listed(), listed("--all"), listed("--resolved"), listed("--all", "--limit", "2")]).toEqual([
    [1, 3],
    [1, 2, 3],
    [2],
    [2, 3],
  ]);
  expect(p.ok("status", "--by", "ana")).toContain("2 unread");
  expect(ids(p.json("message", "ack", "--all", "--by", "ana").messages)).toEqual([1, 3]);
  expect(["ana", "claude"].map(unread)).toEqual([0, 1]);
});

test("what needs a name says so", () => {
  const p = project();
  p.ok("message", "add", "hello");
  for (const args of [
    ["message", "ack", "1"],
    ["message", "list", "--unread"],
    ["wait", "--mentions-only"],
    ["monitor", "--once", "--messages", "unread"],
  ]) {
    expect(p.fails(2, ...args).hint).toContain("--by");
  }
  p.with({ PIGEON_REQUIRE: "message.by" }).fails(2, "message", "add", "hello");
});

test("simultaneous acknowledgements are all kept", async () => {
  const p = project();
  p.ok("message", "add", "hello");
  const names = [..."abcdefgh"];
  await Promise.all(names.map((name) => p.start("message", "ack", "1", "--by", name).ended));
  expect(p.json("message", "list").messages[0].readBy).toEqual(names);
});
