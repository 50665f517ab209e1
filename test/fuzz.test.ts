import { expect, setDefaultTimeout, test } from "bun:test";
import * as fc from "fast-check";
import { leaves } from "../scripts/reference";
import { readWords } from "../src/cli/arguments";
import { root } from "../src/cli/root";
import { addDecision } from "../src/commands/decisions/decisions";
import { listActivity } from "../src/commands/events/log";
import { briefMe } from "../src/commands/handoffs/brief";
import { storeHandoff } from "../src/commands/handoffs/handoffs";
import { addMessage, listMessages } from "../src/commands/messages/messages";
import { queueStatus } from "../src/commands/queue/status";
import { addTask } from "../src/commands/tasks/edit";
import { listTasks } from "../src/commands/tasks/list";
import { planCard } from "../src/commands/tasks/plan";
import { showTask } from "../src/commands/tasks/show";
import { COLUMNS } from "../src/config/keys";
import { SpooledFile } from "../src/db/spool";
import { PigeonError } from "../src/errors";
import { readPlan } from "../src/input/plan/read";
import { SkipList } from "../src/lib/skip-list";
import { decodeKeys } from "../src/monitor/keys";
import { initialState } from "../src/monitor/state";
import { press } from "../src/monitor/update";
import { draw, extentOf } from "../src/monitor/view";
import { briefLines } from "../src/output/brief";
import { activityLog } from "../src/output/history";
import { UNSTYLED } from "../src/output/screen";
import { taskDetail } from "../src/output/task-detail";
import { merge } from "../src/transfer/merge/merge";
import { readSnapshot } from "../src/transfer/snapshot/read";
import { writeSnapshot } from "../src/transfer/snapshot/write";
import { beads } from "../src/transfer/trackers/beads";
import { github } from "../src/transfer/trackers/github";
import { readTracker } from "../src/transfer/trackers/read";
import { parseRecords } from "../src/transfer/trackers/records";
import { taskwarrior } from "../src/transfer/trackers/taskwarrior";
import { memoryQueue } from "./support/memory";
import { TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const NOW = "2026-06-01T00:00:00.000Z";
const quiet = () => {};

/** What `parse` returns, or null if it refuses with a proper message. Any other throw fails the test. */
function orRefused(parse) {
  try {
    return parse();
  } catch (error) {
    return expectRefusal(error);
  }
}

function expectRefusal(error) {
  expect(error).toBeInstanceOf(PigeonError);
  expect(error.code).toBe("invalid_input");
  return null;
}

function sampleQueue() {
  const queue = memoryQueue();
  queue.call(addTask, {
    title: "日本語 🐦 ".repeat(9),
    url: `https://example.com/${"a".repeat(90)}`,
    labels: "x",
    note: "a\nb",
  });
  queue.call(addTask, { title: "two", after: [1] });
  queue.call(planCard, { id: 2, steps: "s" });
  queue.call(addMessage, { body: "@ana \x1b[2J hello ".repeat(20), by: "bob" });
  queue.call(addDecision, { text: "d", task: 1 });
  queue.call(storeHandoff, { summary: "s", blockers: "#1" });
  return queue;
}

test("any command line is parsed or refused with a message", async () => {
  const odd = [
    "",
    " ",
    "-",
    "--",
    "=",
    "-1",
    "1e9",
    "#",
    "0",
    "8",
    "__proto__",
    "--constructor",
    "a,b",
    "\ud800",
    "\0",
    "1h",
    "http://a",
  ];
  for (const { command } of await leaves(root.subCommands)) {
    const args = command.args();
    const flag = fc.constantFrom(...Object.keys(args).map((name) => `--${name}`));
    const value = fc.oneof(fc.constantFrom(...odd), fc.string());
    const word = fc.oneof(
      flag,
      value,
      fc.tuple(flag, value).map((pair) => pair.join("=")),
    );
    const property = fc.asyncProperty(fc.array(word, { maxLength: 4 }), async (argv) => {
      const words = orRefused(() => readWords(argv, args, "pigeon"));
      if (!words || Object.values(words).flat().includes("-")) return;
      await command.setup({ args: words, data: {} }).catch(expectRefusal);
    });
    await fc.assert(property, { seed: 11, numRuns: 200 });
  }
});

test("any keys at any size leave the monitor a frame that fits and holds no control character", async () => {
  const queue = sampleQueue();
  const data = {
    ...queue.call(queueStatus),
    ...queue.call(listTasks),
    ...queue.call(listMessages),
    agents: [],
  };
  const unit = fc.oneof(
    fc.constantFrom(
      ..."jkgGnehltmsiw+oyubE[]1U/p\t\r\x7f\x17語🐦",
      "\x1b",
      "\x1b[D",
      "\x1b[6~",
      "\x1b[200~",
      "\x1b[201~",
    ),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  const size = fc.integer({ min: 1, max: 170 });
  const property = fc.property(
    fc.string({ unit, maxLength: 30, size: "max" }),
    size,
    size,
    fc.constantFrom("auto", "normal"),
    (input, width, height, output) => {
      const screen = { ...UNSTYLED, width, now: Date.now() };
      const shown = { status: true, tasks: true, messages: true };
      let state = initialState(data, {
        place: "here",
        reader: "ana",
        compact: false,
        layout: { columns: COLUMNS, output },
        shown,
      });
      for (const key of decodeKeys(input).keys)
        ({ state } = press(state, key, extentOf(state, screen, height)));
      const { lines } = draw(state, screen, height);
      expect(Math.max(...lines.map((line) => Bun.stringWidth(line)))).toBeLessThanOrEqual(width);
      expect(lines.join("")).not.toMatch(/\p{Cc}/u);
    },
  );
  await fc.assert(property, { seed: 12, numRuns: 400 });
});

const FILES = {
  snapshot: [
    writeSnapshot(sampleQueue().connection.db, quiet).content.text(),
    (text) => readSnapshot(new SpooledFile([Buffer.from(text)]), NOW, quiet),
  ],
  ...Object.fromEntries(
    [
      [
        beads,
        {
          id: "a",
          title: "t",
          status: "closed",
          priority: 1,
          assignee: "x",
          labels: ["l"],
          updated_at: NOW,
          comments: [{ author: "a", text: "c" }],
          dependencies: [{ depends_on_id: "a" }],
        },
      ],
      [
        github,
        {
          number: 1,
          title: "t",
          url: "https://example.com/1",
          state: "OPEN",
          labels: [{ name: "P1" }],
          comments: [{ author: { login: "a" }, body: "c" }],
          blockedBy: { nodes: [{ url: "u" }] },
        },
      ],
      [
        taskwarrior,
        {
          uuid: "u",
          description: "t",
          status: "pending",
          tags: ["l"],
          depends: "u,v",
          entry: "20260101T000000Z",
          annotations: [{ description: "c" }],
        },
      ],
    ].map(([tracker, record]) => [
      tracker.name,
      [
        JSON.stringify([record]),
        (text) => readTracker(tracker, parseRecords(new SpooledFile([Buffer.from(text)])), NOW),
      ],
    ]),
  ),
};

test.each(Object.keys(FILES))(
  "a damaged %s file is refused, or gives a queue that shows and restores",
  async (format) => {
    const [sample, read] = FILES[format];
    const values = [...sample.matchAll(/(?<=[:,[])("(?:[^"\\]|\\.)*"(?!:)|\d+|null|\[[^[\]{}]*\])/g)];
    const junk = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom(0, 1, 2, "", " ", "__proto__", "done", NOW, [2], [1, 2], {}),
    );
    const replaced = fc
      .tuple(fc.constantFrom(...values), junk)
      .map(
        ([{ index, 0: old }, value]) =>
          sample.slice(0, index) + JSON.stringify(value) + sample.slice(index + old.length),
      );
    const spliced = fc
      .tuple(fc.nat(sample.length), fc.nat(9), fc.string({ maxLength: 2 }))
      .map(([at, cut, text]) => sample.slice(0, at) + text + sample.slice(at + cut));
    const property = fc.property(fc.oneof({ weight: 4, arbitrary: replaced }, spliced), (text) => {
      const bundle = orRefused(() => read(text));
      if (!bundle) return;
      const { connection, call } = memoryQueue();
      for (const incoming of [read(sample), bundle])
        merge({ connection, bundle: incoming, apply: true, progress: quiet });
      for (const { id } of call(listTasks, { all: true }).tasks) taskDetail(call(showTask, { id }), UNSTYLED);
      activityLog(call(listActivity, { since: 0 }).events, UNSTYLED);
      briefLines(call(briefMe), null, UNSTYLED);
      expect(merge({ connection, bundle: read(text), apply: true, progress: quiet }).events.added).toBe(0);
      FILES.snapshot[1](writeSnapshot(connection.db, quiet).content.text());
      connection.close();
    });
    await fc.assert(property, { seed: 13, numRuns: 500 });
  },
);

test("any plan gives clean titles or is refused with a message", async () => {
  const unit = fc.constantFrom(
    "\n",
    "\r",
    " ",
    "\t",
    "- ",
    "1. ",
    "[x]",
    "[ ]",
    "#",
    "```",
    "---",
    "<!--",
    "-->",
    "a: ",
    "word",
  );
  const property = fc.property(fc.string({ unit, maxLength: 30, size: "max" }), (text) => {
    for (const { title } of orRefused(() => readPlan(text, new SkipList())) ?? [])
      expect(title).toMatch(/^\S(.*\S)?$/);
  });
  await fc.assert(property, { seed: 14, numRuns: 2000 });
});
