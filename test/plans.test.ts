import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync } from "node:fs";
import * as fc from "fast-check";
import { addTasks, previewTasks } from "../src/commands/plans/add";
import { findDrift } from "../src/commands/queue/derived";
import { listTasks } from "../src/commands/tasks/list";
import { worktree } from "./support/agents";
import { memoryQueue } from "./support/memory";
import { ids, project, projectWith, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const FENCE = "```";
const LONG = `Walk every caller${", and then its tests".repeat(40)}, and tidy up`;

/** Each shape of plan, with what must come of it and what must be reported as skipped. */
const SHAPES = {
  "phases of numbered boxes": [
    `# Tasks: Seed bank

**Input**: the notes

## Format: \`[ID] [P?] Description\`

- [ ] **[P]**: may run at once

## Phase 1: Soil (shared)

- [X] T001 Dig the beds
- [ ] T002 [P] Order seeds
- [ ] **T003** Mend the fence

## Phase 2: Sowing, at last 🎯

- [ ] T004 Sow the rows (depends on T002-T003)
- [ ] T005 Water after 3 days
- [ ] T006 Label the rows

| Phase | Needs |
| --- | --- |
| 2 | 1 |

## Dependencies

- T006 depends on T004, T099
`,
    [
      { title: "T001 Dig the beds", status: "done", labels: ["Phase 1: Soil"] },
      { title: "T002 [P] Order seeds", status: "pending" },
      { title: "T003 Mend the fence" },
      { after: [2, 3], labels: ["Phase 2: Sowing at last"] },
      { after: [] },
      { after: [4] },
    ],
    ["section", "list item", "prerequisite", "line of prose", "table"],
  ],
  "boxes nested by number and by indentation": [
    `- [ ] 1. Cache tides

- [x] 1.1 Keep a table
  - Drop it at midnight
  - _Requirements: 2.1_

- [✔]* 1.2 Test the table
- [-] 1.3 Warm it
  at start-up
a bare line
- [ ] 2. Measure
  - Acceptance criteria:
    - [x] It is quicker
  - [ ] Record a baseline
- [ ] ~~Rewrite it all~~
`,
    [
      { parent: null, childrenDone: 2, childrenOpen: 1 },
      { parent: 1, status: "done", description: "- Drop it at midnight\n- _Requirements: 2.1_" },
      { parent: 1, status: "done", title: "1.2 Test the table" },
      { parent: 1, status: "pending", title: "1.3 Warm it at start-up", description: null },
      { plan: { acceptance: ["It is quicker"], acceptanceDone: [1] }, description: null },
      { parent: 5, title: "Record a baseline" },
      { status: "cancelled", title: "Rewrite it all" },
    ],
    ["line of prose"],
  ],
  "task headings with steps": [
    `# Tide tables

## Files

- Create: \`tides.ts\`

### Task 1: Parse the feed

Keep it small.

- [x] **Step 1: Write the test**

${FENCE}ts
// - [ ] not a step
${FENCE}

- [ ] **Step 2: Parse**

#### Acceptance criteria

- A bad line is refused

---

### Task 2: Draw the curve

**Depends on:** Task 1

- [x] Draw it
`,
    [
      {
        title: "Task 1: Parse the feed",
        status: "pending",
        labels: [],
        description: `Keep it small.\n\nStep 1: Write the test\n\n${FENCE}ts\n// - [ ] not a step\n${FENCE}`,
        plan: {
          steps: ["Step 1: Write the test", "Step 2: Parse"],
          stepsDone: [1],
          acceptance: ["A bad line is refused"],
        },
      },
      { status: "done", after: [1] },
    ],
    ["list item"],
  ],
  "an outline with no boxes": [
    `# Harbour

Some thoughts.

## Berths

1. **Move the plan to paper** Replace the whiteboard.
   - Acceptance:
     - It survives rain
     - The pilots agree
1. **Count** the boats (after 1)

   Twice a day.

## Done

- Paint the bollards

## Out of scope

- Dredging

## Notes

- The tide is high
`,
    [
      {
        title: "Move the plan to paper",
        description: "Replace the whiteboard.",
        plan: { acceptance: ["It survives rain", "The pilots agree"] },
      },
      { title: "Count the boats (after 1)", after: [1], description: "Twice a day.", labels: ["Berths"] },
      { title: "Paint the bollards", status: "done" },
    ],
    ["section", "list item", "section", "line of prose"],
  ],
  "an item too long for a title": [
    `- [ ] 1.1 ${LONG}\n- [ ] 1.2 Say so\n`,
    [
      { title: expect.stringMatching(/^1\.1 Walk.{400,499}…$/), description: `1.1 ${LONG}` },
      { parent: null },
    ],
    [],
  ],
  "plain lines": [
    `---\ntitle: x\n---\n# Chores\n#12 is a task\n-dash first\n\n    **as** typed\n***\n<!-- a remark -->\n${FENCE}\nnot a task\n${FENCE}\n`,
    [{ title: "#12 is a task" }, { title: "-dash first" }, { title: "**as** typed", labels: [] }],
    ["code block"],
  ],
};

const added = (list, more = {}) => memoryQueue().call(addTasks, { list, ...more });
const structure = ({ tasks }) =>
  tasks.map(({ status, parent, after, plan }) => [
    status,
    parent,
    after,
    plan?.stepsDone,
    plan?.acceptance.length,
  ]);

test.each(Object.keys(SHAPES))(
  "a plan of %s gives its tasks, also with a BOM, CRLF, blank lines or in capitals",
  (shape) => {
    const [text, tasks, skipped] = SHAPES[shape];
    const clean = added(text);
    expect(clean.tasks).toMatchObject(tasks);
    expect(clean.skipped.map(({ what }) => /× (.*?) \(/.exec(what)[1])).toEqual(skipped);
    expect(added(`\ufeff${text.replaceAll("\n", "\r\n")}\r\n\r\n`).tasks).toMatchObject(tasks);
    for (const variant of [
      text.toUpperCase(),
      text.toLowerCase(),
      text.replaceAll(" ", "\u00a0"),
      text.replaceAll("\n\n", "\n\n \n\n"),
    ])
      expect(structure(added(variant))).toEqual(structure(clean));
  },
);

test("a box is ticked in any spelling, and a link or a tag is no box", () => {
  const ticked = [
    "- [x]",
    "* [X]",
    "+ [ x ]",
    "1. [✓]",
    "- [✅]",
    "- \\[x\\]",
    "[x]",
    "• [x]",
    "☑",
    "- **[x]**",
  ];
  const open = ["- [ ]", "- []", "- [~]", "- [/]", "☐"];
  const { tasks } = added(
    [...[...ticked, ...open].map((box) => `${box} t`), "- [x](https://example.com)", "- [P] t"].join("\n\n"),
  );
  expect(tasks.map(({ status, title }) => `${status} ${title}`)).toEqual([
    ...ticked.map(() => "done t"),
    ...open.map(() => "pending t"),
  ]);
});

test("a dry run shows the tree and makes no queue, and the run says what it made and skipped", () => {
  const p = project();
  const file = p.write("plan.md", "Intro\n\n## Soil\n- [ ] a\n  - [x] b\n  - [ ] c\n- [ ] d\n");
  const skipped = "\nSkipped\n  1 × line of prose (line 1): it belongs to no task\n";
  expect(p.ok("add", "--file", file, "--in-order", "--dry-run")).toBe(`#1 a  (1/2 children; labels: Soil)
  #2 b  (done; labels: Soil)
  #3 c  (after #2; labels: Soil)
#4 d  (after #1; labels: Soil)
Would add 4 tasks, #1 to #4, 1 already done
${skipped}`);
  expect(existsSync(p.db)).toBe(false);
  expect(p.ok("add", "--file", file, "--in-order")).toBe(
    `Added 4 tasks, #1 to #4, 1 already done\n${skipped}`,
  );
  expect(ids(p.json("list", "--ready").tasks)).toEqual([3]);
});

test("a second run, from any worktree, adds only what is new and undoes nothing", () => {
  const p = project();
  const first =
    "- [ ] T001 Dig the beds\n- [ ] T002 Order seeds\n  - [ ] Check\n- [ ] T003 Sow the long rows\n  - [ ] Check\n- [ ] T004 Water\n";
  p.ok("add", "--file", p.write("plan.md", first));
  p.ok("done", "1");
  p.ok("update", "2", "--title", "Renamed by an agent");
  p.ok("cancel", "6");
  const before = p.json("list", "--all").tasks;
  expect(p.ok("add", "--file", "plan.md")).toBe("Added 0 tasks, 6 here from an earlier run\n");
  const tree = worktree(p, "tree");
  const edited = `- [ ] T001 Dig the beds\n- [ ] T002 Buy a spade (after T004)\n  - [ ] Check\n- [x] T005 Order seeds\n  - [ ] Check\n- [ ] T003 Sow the short rows\n  - [ ] Check\n- [ ] T004 Water\n`;
  const { tasks, skipped } = tree.json("add", "--file", tree.write("plan.md", edited));
  expect(tasks).toMatchObject([
    { id: 7, title: "T002 Buy a spade (after T004)", after: [6] },
    { title: "Check", parent: 7 },
  ]);
  expect(skipped.map(({ what }) => what)).toEqual([
    "1 × tick (#2 on line 4)",
    "1 × new wording (#4 on line 6)",
  ]);
  expect(p.json("list", "--all").tasks.slice(0, 6)).toEqual(before);
  expect(p.json("add", "--file", p.write("other.md", first)).tasks).toHaveLength(6);
});

test("a piped list is the same one only with the same tasks, labels and parent", () => {
  const p = projectWith(["epic"]);
  const count = (list, flags = "") =>
    JSON.parse(p.sh(`pigeon add --file - --json ${flags}`, list).out).tasks.length;
  expect([
    count("a\na"),
    count("a\na"),
    count("a\nb"),
    count("a\na", "--labels v2"),
    count("a\na", "--parent 1"),
  ]).toEqual([2, 0, 2, 2, 2]);
});

test.each([
  [`fine\n${FENCE}\nswallowed`, "Line 2"],
  [`- [ ] a\n\n  ${"x".repeat(100_001)}`, "Line 1"],
  ["# only a heading", "no tasks"],
  [Buffer.from("\ufefffine", "utf16le"), "UTF-8"],
  [Buffer.from("café", "latin1"), "UTF-8"],
])("add --file is all or nothing (%#)", (content, cause) => {
  const p = project();
  expect(p.fails(2, "add", "--file", p.write("plan.md", content)).message).toContain(cause);
  expect(p.json("list").tasks).toEqual([]);
});

test("any plan, edited and run again, matches its preview, keeps readiness true, and then adds nothing", () => {
  const number = fc.constantFrom("1", "2", "1.1", "2.1", "3");
  const line = fc.tuple(
    fc.constantFrom("", "  ", "    "),
    fc.constantFrom(" ", "x"),
    number,
    fc.constantFrom("dig", "sow", "reap"),
    fc.option(number),
  );
  const plan = fc.array(line, { minLength: 1 }).map((lines) =>
    lines
      .map(
        ([indent, tick, name, verb, after]) =>
          `${indent}- [${tick}] ${name}. ${verb}${after ? ` (after ${after})` : ""}`,
      )
      .join("\n")
      .trimStart(),
  );
  const property = fc.property(plan, plan, fc.boolean(), (first, second, inOrder) => {
    const queue = memoryQueue();
    for (const list of [first, `${first}\n${second}`]) {
      const input = { list, source: "plan.md", inOrder };
      const preview = queue.call(previewTasks, input);
      expect(structure(queue.call(addTasks, input))).toEqual(structure(preview));
      expect(findDrift(queue.connection).tasks).toEqual([]);
      expect(queue.call(addTasks, input).tasks).toEqual([]);
      expect(queue.call(listTasks, { all: true }).tasks).toHaveLength(list.split("\n").length);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 150 });
});

test("a finished task never absorbs new work that resembles it", () => {
  const p = project();
  p.ok(
    "add",
    "--file",
    p.write("plan.md", "## Auth\n- [ ] Write tests\n- [ ] Add login page\n- [ ] Use C++\n"),
  );
  p.ok("done", "1", "2", "3");
  const next = "## Billing\n- [ ] Write tests\n## Auth\n- [ ] Add login page limits\n- [ ] Use C#\n";
  expect(p.json("add", "--file", p.write("plan.md", next)).tasks).toHaveLength(3);
  const piped = () => JSON.parse(p.sh("pigeon add --file - --json", "Run the tests\n").out).tasks.length;
  expect([piped(), piped()]).toEqual([1, 0]);
  p.ok("done", "7");
  expect([piped(), piped()]).toEqual([1, 0]);
});

test("a second run reports the ticks, steps and prerequisites that it does not apply", () => {
  const queue = memoryQueue();
  const run = (list) => queue.call(addTasks, { list, source: "plan.md" }).skipped.map(({ what }) => what);
  run("## Task 1: Dig\n- [ ] a\n## Task 2: Sow\n");
  expect(run("## Task 1: Dig\n- [x] a\n- [ ] b\n## Task 2: Sow\nDepends on Task 1\n")).toEqual([
    "1 × tick (#1 on line 1)",
    "1 × new step or criterion (#1 on line 1)",
    "1 × new prerequisite (#2 on line 4)",
  ]);
});

const YAML = `${FENCE}\na: 1\n---\n\n\n<!-- here -->\ndepends on T001\n${FENCE}`;
test.each([
  [`## Task 1: a\n## Task 2: b\n${YAML}\n`, [{}, { description: YAML, after: [] }]],
  ["- [ ] Match src/**/a and lib/**/b", [{ title: "Match src/**/a and lib/**/b" }]],
  ["Fix it\nTest it\n---\nShip it", [{ title: "Fix it" }, { title: "Test it" }, { title: "Ship it" }]],
  ["- [ ] Fix\n  The form crashes.", [{ title: "Fix", description: "The form crashes." }]],
  ["- [ ] ~~Redis~~ Use files\n- [ ] T002 ~~Old~~", [{ status: "pending" }, { status: "cancelled" }]],
  [
    "## ~~Task 1: a~~\n## Task 2: b\n**Status:** Done\n## Task 3: c\n**Status:** Blocked\n## Task 4: d\n**Blocked by:**\n- Task 2: b\n- Task 3",
    [
      { status: "cancelled" },
      { status: "done" },
      { status: "blocked" },
      { status: "pending", after: [2, 3] },
    ],
  ],
  ["## A\n1. a\n2. b\n## B\n1. c (depends on 2)\n2. d", [{}, {}, { after: [4] }, {}]],
  ["- [ ] T001 a\n- [ ] T002 b, which no longer depends on T001", [{}, { after: [] }]],
  ["## Format\n- [ ] Wrap the lines\n## Lint\n- [ ] Run it", [{ labels: ["Format"] }, {}]],
])("a plan keeps what it says, and gains nothing that it does not (%#)", (list, tasks) => {
  expect(added(list).tasks).toMatchObject(tasks);
});
