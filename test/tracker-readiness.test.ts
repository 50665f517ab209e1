import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import EXPORTS from "./fixtures/tracker-exports.json";
import { project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

/** What is not ready in a tracker is not ready here, and what is left out is counted. */

const link = (type, depends_on_id) => ({ dependencies: [{ type, depends_on_id }] });
const bead = (title, more) => ({ _type: "issue", id: title, title, status: "open", ...more });
const page = (number, kind = "issues") => `https://example.com/o/r/${kind}/${number}`;
const api = (number) => `https://api.example.com/repos/o/r/issues/${number}`;
const rest = (number, title, more) => ({
  number,
  title,
  state: "open",
  url: api(number),
  html_url: page(number),
  comments: 0,
  ...more,
});
const todo = (description, more) => ({ uuid: description, description, status: "pending", ...more });
const card = (id, title, matter, body = "") => `---\nid: ${id}\ntitle: ${title}\n${matter}\n---\n${body}`;
const lines = (...records) => records.map((record) => JSON.stringify(record)).join("\n");

const SOURCES = {
  beads: {
    files: lines(
      { _schema: "beads-jsonl/1" },
      { _type: "memory", key: "k", value: "v" },
      bead("design", { assignee: "Dana", acceptance_criteria: "- [x] drawn\n- [ ] agreed" }),
      bead("epic", { issue_type: "epic", ...link("blocks", "design") }),
      bead("part", { issue_type: "bug", ...link("parent-child", "epic") }),
      bead("pinned", { status: "pinned" }),
      bead("flagged", { pinned: true }),
      bead("wisp", { ephemeral: true }),
      bead("gate", { issue_type: "gate" }),
      bead("later", { defer_until: "2099-01-01T00:00:00Z" }),
      bead("later part", { parent: "later" }),
      bead("due", { defer_until: "2020-01-01T00:00:00Z" }),
      bead("fallback", link("conditional-blocks", "design")),
      bead("worked", { status: "closed" }),
      bead("needless", link("conditional-blocks", "worked")),
      bead("spawned", { status: "in_progress", ...link("parent-child", "worked") }),
      bead("gather", link("waits-for", "worked")),
      bead("abroad", link("blocks", "external:shop:api")),
      bead("hen", link("blocks", "egg")),
      bead("egg", link("blocks", "hen")),
    ),
    ready: ["design", "due"],
    tasks: {
      design: {
        assignee: "dana",
        claimedBy: null,
        plan: { acceptance: ["drawn", "agreed"], acceptanceDone: [1] },
      },
      part: { parent: 2, labels: ["bug"] },
      later: { status: "blocked", note: expect.stringContaining("2099") },
    },
    count: 18,
    skipped: ["header", '"memory" record', "prerequisite", "blocking link"],
  },
  github: {
    // Two pages, one after the other, which overlap.
    files: [
      [
        rest(2, "login", {
          body: "twice",
          comments: 3,
          assignees: [{ login: "Dana" }, { login: "eve" }],
          type: { name: "Bug" },
          parent_issue_url: api(7),
        }),
        rest(4, "patch", { pull_request: {}, html_url: page(4, "pull") }),
        rest(5, "logo", { state: "closed", state_reason: "not_planned", closed_at: "2026-02-03T00:00:00Z" }),
      ],
      [
        rest(5, "logo", { state: "closed", state_reason: "not_planned", closed_at: "2026-02-03T00:00:00Z" }),
        rest(6, "held", { issue_dependencies_summary: { blocked_by: 1 } }),
        rest(7, "epic"),
        {
          number: 8,
          title: "freed",
          state: "OPEN",
          url: page(8),
          blockedBy: { nodes: [{ url: page(5), state: "CLOSED" }] },
        },
        {
          number: 9,
          title: "abroad",
          state: "OPEN",
          url: page(9),
          blockedBy: { nodes: [{ url: page(99), state: "OPEN" }] },
        },
      ],
    ]
      .map((records) => JSON.stringify(records, null, 1))
      .join(""),
    ready: ["login", "freed"],
    tasks: {
      login: { id: 2, url: page(2), assignee: "dana", description: "twice", labels: ["Bug"], parent: 7 },
      logo: { id: 5, status: "cancelled", doneAt: null },
    },
    count: 6,
    skipped: [
      "issue's comments",
      "pull request",
      "record",
      "issue's blockers",
      "further assignee",
      "blocking link",
    ],
  },
  taskwarrior: {
    files: JSON.stringify([
      todo("cello", { wait: "99991230T000000Z", due: "99991230T000000Z" }),
      todo("lease", { scheduled: "20990101T000000Z" }),
      todo("stamps", { scheduled: "20200101T000000Z", wait: "20200101T000000Z" }),
    ]),
    ready: ["stamps"],
    tasks: { cello: { status: "blocked" } },
    count: 3,
    skipped: [],
  },
  taskmaster: {
    files: JSON.stringify(
      {
        master: {
          metadata: {},
          tasks: [
            {
              id: 1,
              title: "basket",
              status: "done",
              subtasks: [{ id: 1, title: "left over", status: "pending" }],
            },
            {
              id: "2",
              title: "payment",
              description: "cards",
              details: "gateway",
              priority: "high",
              dependencies: [1],
              subtasks: [
                { id: 1, title: "form" },
                { id: 2, title: "call", dependencies: [1] },
                { id: 3, title: "check", status: "review", dependencies: ["2.2"] },
              ],
            },
            { id: 3, title: "some day", status: "deferred", subtasks: ["sketch"] },
            { id: 4, title: "orphan", dependencies: [99] },
          ],
        },
        spike: {
          tasks: [
            { id: 1, title: "vouchers", status: "cancelled" },
            { id: 2, title: "print them", dependencies: [1] },
          ],
        },
      },
      null,
      1,
    ),
    ready: ["form"],
    tasks: {
      payment: { description: "cards\n\nDetails:\ngateway", labels: ["master"], after: [1] },
      call: { parent: 3, after: [4], priority: "high" },
      check: { status: "review", after: [5] },
      vouchers: { status: "cancelled", labels: ["spike"] },
    },
    count: 11,
    skipped: ["blocking link"],
  },
  backlog: {
    files: {
      "config.yml": 'statuses: ["Queued", "Parked", "Shipped"]\n',
      "completed/task-1 - a.md": card("task-1", "basket", "status: Shipped"),
      "tasks/task-2 - b.md": card(
        "TASK-2",
        "'payment: cards'",
        "status: Queued\nassignee:\n  - @dana\ndependencies: [task-01]\npriority: high\ncreated_date: '2026-05-08 14:29'",
        `## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\ngateway\n## Notes\n<!-- SECTION:DESCRIPTION:END -->\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 charged\n- [ ] #2 declined\n<!-- AC:END -->\n`,
      ),
      "tasks/task-3 - c.md": card("task-3", "epic", "dependencies: [task-2]"),
      "tasks/task-3.1 - d.md": card("task-3.1", "part", "status: Queued\nparent_task_id: task-3"),
      "tasks/task-4 - e.md": card("task-4", "parked", "status: Parked"),
      "drafts/draft-1 - f.md": card("draft-1", "idea", "status: Draft"),
      "archive/tasks/task-2 - g.md": card("task-2", "dropped", "status: Queued"),
      "docs/doc-1 - h.md": card("doc-1", "guide", ""),
    },
    ready: ["payment: cards"],
    tasks: {
      "payment: cards": {
        priority: "high",
        assignee: "dana",
        description: "gateway\n## Notes",
        plan: { acceptance: ["charged", "declined"], acceptanceDone: [1] },
      },
      basket: { status: "done" },
      dropped: { status: "cancelled" },
    },
    count: 7,
    skipped: ["file", 'status "parked"'],
  },
};

function importInto(p, from, files, saved = String) {
  const written = typeof files === "string" ? { "": files } : files;
  for (const [name, text] of Object.entries(written)) p.write(join("export", name), saved(text));
  return p.json("import", "--from", from, "--file", "export", "--apply");
}

const readyTitles = (p) => p.json("list", "--ready").tasks.map(({ title }) => title);

test.each(Object.keys(SOURCES))(
  "only what is ready in %s is ready here, however the file is saved",
  (from) => {
    const { files, ready, tasks, count, skipped } = SOURCES[from];
    const p = project();
    const report = importInto(p, from, files);
    expect(report.tasks.added).toBe(count);
    expect(report.skipped.map(({ what }) => /× (.*?) \(/.exec(what)[1])).toEqual(skipped);
    expect(readyTitles(p)).toEqual(ready);
    expect(Object.fromEntries(p.json("list", "--all").tasks.map((task) => [task.title, task]))).toMatchObject(
      tasks,
    );
    expect(importInto(p, from, files)).toMatchObject({
      tasks: { added: 0, updated: 0 },
      events: { added: 0 },
    });
    expect(p.json("doctor").ok).toBe(true);

    const shouted = (text) =>
      text.replace(
        /"\w+":|^\w+:|(?<="(status|state|state_reason|type|issue_type|_type|priority)": ?)"[\w-]+"/gm,
        (found) => found.toUpperCase(),
      );
    const other = project();
    importInto(
      other,
      from,
      files,
      (text) =>
        `\ufeff\r\n${shouted(text)
          .replace(/(?<=\})\n/g, "\n\n")
          .replaceAll("\n", "\r\n")}\r\n`,
    );
    const shape = (queue) =>
      queue.json("list", "--all").tasks.map(({ id, title, status, parent, after, assignee, plan }) => ({
        id,
        title,
        status,
        parent,
        after,
        assignee,
        plan,
      }));
    expect(shape(other)).toEqual(shape(p));
  },
);

test("GitHub's pages also come wrapped in one list, or as a search's reply, and an untagged Task Master file has no label", () => {
  const p = project();
  expect(importInto(p, "github", JSON.stringify([[rest(1, "a")], [rest(2, "b")]])).tasks.added).toBe(2);
  expect(
    importInto(p, "github", JSON.stringify({ total_count: 2, items: [rest(2, "b"), rest(3, "c")] })).tasks
      .added,
  ).toBe(1);
  importInto(p, "taskmaster", JSON.stringify({ meta: {}, tasks: [{ id: 1, title: "d" }] }));
  expect(p.json("show", "4").task.labels).toEqual([]);
  expect(
    importInto(p, "taskmaster", JSON.stringify({ master: { tasks: [{ id: 1, title: "d" }] } })).tasks.added,
  ).toBe(0);
});

test("two projects' Task Master files do not overwrite one another", () => {
  const p = project();
  for (const folder of [".", "shop"]) {
    const file = p.write(
      `${folder}/.taskmaster/tasks/tasks.json`,
      JSON.stringify({ tasks: [{ id: 1, title: `in ${folder}` }] }),
    );
    p.ok("import", "--from", "taskmaster", "--file", file, "--apply");
  }
  expect(readyTitles(p)).toEqual(["in .", "in shop"]);
});

test("importing again into a queue that the first release imported makes no copies, and keeps what agents did", () => {
  const p = project();
  p.write(p.db, Bun.gunzipSync(readFileSync(join(import.meta.dir, "fixtures", "imported-2.db.gz"))));
  for (const [from, records] of Object.entries(EXPORTS))
    expect(importInto(p, from, JSON.stringify(records)).tasks.added).toBe(0);
  const tasks = Object.fromEntries(p.json("list", "--all").tasks.map((task) => [task.title, task]));
  expect(tasks).toMatchObject({
    Epic: { description: "From Beads", note: "half done", labels: ["epic"] },
    Child: { parent: tasks.Epic.id, assignee: "dana", description: "Its text" },
    Rules: { status: "blocked" },
    Logo: { status: "cancelled" },
    Lease: { status: "blocked" },
  });
  expect(p.json("list", "--claimed-by", "codex").tasks).toMatchObject([
    { status: "claimed", note: "half done" },
  ]);
  expect(p.ok("show", `${tasks.Child.id}`).match(/hello/g)).toHaveLength(1);
});

test.each([
  [
    "taskmaster",
    '{"tasks": [{"id": 1, "title": "t", "subtasks": [{"id": 1}]}]}',
    "subtask 1 of task 1: title is missing",
  ],
  ["taskmaster", '{"issues": 3}', "no list of tasks"],
  ["github", '[{"number": 1, "title": "t"}]\n[{"number": 2, "ti', "line 2: the JSON is cut off"],
  [
    "backlog",
    { "tasks/task-1.md": "---\nid: task-1\ntitle: a: b: c\n---\n" },
    "task-1.md: its YAML is not valid",
  ],
  ["backlog", { "tasks/task-1.md": "---\nid: task-1\ntit" }, "task-1.md: its front matter has no closing"],
  ["backlog", "a file", "not a folder"],
])("a faulty %s source is refused with its place and cause (%#)", (from, files, cause) => {
  const p = project({ git: false });
  expect(() => importInto(p, from, files)).toThrow(cause);
  expect(p.json("list").tasks).toEqual([]);
});

test("what is deleted at the source after an import is cancelled here, and holds up nothing", () => {
  const p = project();
  const [a, c] = [todo("a", { modified: "20260101T000000Z" }), todo("c", { status: "completed" })];
  const b = todo("b", { depends: ["a"], modified: "20260101T000000Z" });
  importInto(p, "taskwarrior", lines(a, b, c));
  const gone = (task) => ({ ...task, status: "deleted", modified: "20260102T000000Z" });
  expect(importInto(p, "taskwarrior", lines(gone(a), b, gone(c), gone(todo("d")))).tasks.added).toBe(0);
  expect(p.json("list", "--all").tasks.map(({ title, status }) => `${title} ${status}`)).toEqual([
    "a cancelled",
    "b pending",
    "c done",
  ]);
  expect(readyTitles(p)).toEqual(["b"]);
});

test("a Task Master task follows its status back and forth, and an id given out again is new work", () => {
  const p = project();
  const readyAfter = (title, status) => {
    importInto(p, "taskmaster", JSON.stringify({ tasks: [{ id: 1, title, status }] }));
    return readyTitles(p);
  };
  expect(
    ["deferred", "pending", "deferred", "done", "pending", "done"].map(
      (status) => readyAfter("a", status).length,
    ),
  ).toEqual([0, 1, 0, 0, 1, 0]);
  expect(readyAfter("unrelated", "pending")).toEqual(["unrelated"]);
  expect(p.json("show", "1").task).toMatchObject({ title: "a", status: "done" });
});

test("a blocker that no link can stand for holds the children too", () => {
  const p = project();
  const under = (parent) => link("parent-child", parent);
  const records = [
    bead("epic", link("blocks", "external:other:thing")),
    bead("child", under("epic")),
    bead("a", link("blocks", "b")),
    bead("b", link("blocks", "a")),
    bead("a's child", under("a")),
    bead("b's child", under("b")),
    bead("c", { status: "closed", ...under("d") }),
    bead("d", { status: "closed", ...under("c") }),
  ];
  importInto(p, "beads", lines(...records));
  expect(readyTitles(p)).toEqual([]);
});

test("Backlog.md projects stay apart, a column after Done is not done, and 1.10 is not 1.1", () => {
  const p = project();
  const files = (name) => ({
    "config.yml": `project_name: ${name}\nstatuses: [To Do, Done, Icebox]\n`,
    "tasks/a.md": card("task-1.1", "first", "status: Done\ncreated_date: '2026-01-01'"),
    "tasks/b.md": card("task-1.10", "tenth", "status: Icebox"),
    "tasks/c.md": card("task-2", "last", "status: To Do\ndependencies: [1.10]"),
  });
  for (const name of ["shop", "blog"]) expect(importInto(p, "backlog", files(name)).tasks.added).toBe(3);
  expect(p.json("list", "--status", "blocked").tasks).toHaveLength(2);
  expect(readyTitles(p)).toEqual([]);
});
