import { expect, setDefaultTimeout, test } from "bun:test";
import * as fc from "fast-check";
import { addTask } from "../src/commands/tasks/edit";
import { COLUMNS } from "../src/config/keys";
import { printable, truncate, wrap } from "../src/output/text";
import { project, range, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const URL = "https://example.com/some/very/long/path/that/cannot/fit/in/forty/columns?query=1";
const linesOf = (text) => text.trimEnd().split("\n");

function awkwardQueue() {
  const p = project();
  p.ok("add", "日本語のタイトルはとても長くて空白がありません".repeat(4), "--labels", "国際化,docs");
  p.ok(
    "add",
    "Ship 🚀 with 👨‍👩‍👧 and 🇯🇵",
    "--url",
    URL,
    "--note",
    `Long words ${"x".repeat(90)} then ${URL} end`,
  );
  p.ok("add", `Read ${URL} first`);
  p.ok("claim", "--by", "a-rather-long-agent-name");
  return p;
}

test.each([40, 80, 200])("at %i columns only a whole URL may overflow a line", (width) => {
  const p = awkwardQueue().with({ COLUMNS: `${width}` });
  const lists = ["auto", "table", "normal"].flatMap((mode) => [
    p.ok("list", "--output", mode),
    p.ok("list", "--output", mode, "--columns", COLUMNS.join()),
  ]);
  for (const text of [...lists, p.ok("show", "2"), p.ok("log")]) {
    for (const line of linesOf(text)) {
      if (line.includes("https:")) expect(line).toContain(URL);
      else expect(Bun.stringWidth(line)).toBeLessThanOrEqual(width);
    }
  }
  for (const text of lists) expect(text).toContain(URL);
});

test("table columns line up under CJK and emoji", () => {
  const table = awkwardQueue()
    .with({ COLUMNS: "80" })
    .ok("list", "--output", "table", "--columns", "title,priority");
  const starts = linesOf(table).map((line) => Bun.stringWidth(line.replace(/(normal|PRIORITY)$/, "")));
  expect(new Set(starts).size).toBe(1);
});

test("auto is a table until a URL or note is visible", () => {
  const p = project();
  p.ok("add", "a", "--note", "n");
  expect(p.ok("list", "--columns", "id,title,url")).toBe("ID  TITLE\n#1  a\n");
  expect(p.ok("list", "--columns", "id,title,note")).toBe("#1  a\n    n\n");
});

test.each([{}, { CI: "false" }, { CI: "true" }, { FORCE_COLOR: "0" }])(
  "piped output is plain under %j",
  (env) => {
    expect(awkwardQueue().with(env).ok("list")).not.toContain("\x1b");
  },
);

test("control characters are stored as given and never reach the terminal", () => {
  const p = project();
  const text = "a\x1b[2Jb\x07c\rd\x08e\x9b1mf\u202eg";
  const printed = [
    p.ok("add", text, "--note", text, "--labels", text, "--intent", text),
    p.ok("block", "1", "--note", text, "--blocked-by", text),
    p.ok("claim", "1"),
    ...["table", "normal"].map((mode) => p.ok("list", "--output", mode, "--columns", COLUMNS.join())),
    p.ok("show", "1"),
    p.ok("log"),
    p.run("add", "a", "--priority", text).err,
    p.run(text).err,
  ].join("");
  for (const char of "\x1b\x07\r\x08\x9b\u202e") expect(printed).not.toContain(char);
  expect(p.ok("list", "--json")).not.toContain("\x9b");
  expect(p.json("show", "1").task.title).toBe(text);
});

test("a megabyte reaches a slow reader whole, and `| head` is quiet", async () => {
  const p = project();
  const client = await p.client();
  for (const n of range(12)) await client.call(addTask, { title: `task ${n}`, note: "é".repeat(50_000) });
  const whole = p.ok("list", "--json");
  expect(Buffer.byteLength(whole)).toBeGreaterThan(1 << 20);
  expect(p.sh("pigeon list --json | (sleep 0.3; cat)").out).toBe(whole);
  const nonBlocking = `perl -MFcntl -e 'fcntl(STDOUT, F_SETFL, O_NONBLOCK)'`;
  expect(p.sh(`(${nonBlocking}; pigeon list --json) | (sleep 0.3; cat)`).out).toBe(whole);
  expect(p.sh("set -o pipefail; pigeon list --columns id,title,note | head -1")).toEqual({
    code: 0,
    out: "#1   task 1\n",
    err: "",
  });
});

test("wrapping loses no text and wrapping and cutting respect the width", async () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "bc", " ", "\n", "\t", "語", "🐦", "👩‍💻", "e\u0301", "\x1b"),
    maxLength: 80,
    size: "max",
  });
  const property = fc.property(text, fc.integer({ min: 2, max: 30 }), (value, width) => {
    const lines = wrap(value, width);
    expect(lines.join("").replace(/\s/g, "")).toBe(printable(value).replace(/\s/g, ""));
    for (const line of [...lines, truncate(lines.join(" "), width)])
      expect(Bun.stringWidth(line)).toBeLessThanOrEqual(width);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
