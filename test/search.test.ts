import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import * as fc from "fast-check";
import { addTasks } from "../src/commands/plans/add";
import { search } from "../src/commands/search/search";
import { addTask } from "../src/commands/tasks/edit";
import { ids, project, range, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

/** Enough changes that the next search brings the index up to date. */
const pad = async (p) =>
  (await p.client()).call(addTasks, {
    source: crypto.randomUUID(),
    list: range(150)
      .map(() => "zzz")
      .join("\n"),
  });

test.each(["indexed", "not yet indexed", "locked"])(
  "search finds every kind of text when the queue is %s",
  async (state) => {
    const p = project();
    p.ok(
      "add",
      "Fix OAuth login",
      "--labels",
      "Ärger",
      "--note",
      `${"filler ".repeat(50)}the quokka was here`,
    );
    p.ok("update", "1", "--note", "100% foo-bar");
    p.ok("done", "1");
    p.ok("add", "日本語のタイトル");
    p.ok("message", "add", "login is down", "--by", "ana");
    p.ok("message", "resolve", "1");
    if (state !== "not yet indexed") await pad(p);
    const holder = new Database(p.db);
    if (state === "locked") holder.run("begin immediate");
    const found = (text) =>
      p
        .json("search", text)
        .tasks.map(({ id, match }) => `${id} ${match.field}`)
        .join();
    expect(
      ["auth", "LOGIN fix", "äRG", "quokka", "login quokka", "0% foo-bar", "日本", "login absent", "_"].map(
        found,
      ),
    ).toEqual(["1 title", "1 title", "1 labels", "1 earlier note", "1 title", "1 note", "2 title", "", ""]);
    expect(p.ok("search", "quokka")).toMatch(
      /#1 +done +Fix OAuth login\n +earlier note: …filler .* the quokka was here\n/,
    );
    expect(p.ok("search", "down")).toBe("message #1  ana: login is down\n");
    holder.close();
  },
);

test("search follows an edit made after indexing, and keeps the newest matches", async () => {
  const p = project();
  p.ok("add", "old name");
  await pad(p);
  expect(ids(p.json("search", "old").tasks)).toEqual([1]);
  p.ok("update", "1", "--title", "new name");
  for (const _ of range(2)) {
    expect(["old", "new"].map((text) => ids(p.json("search", text).tasks))).toEqual([[], [1]]);
    await pad(p);
  }
  expect(p.json("search", "zzz", "--limit", "2")).toMatchObject({
    tasks: [{ id: 451 }, { id: 450 }],
    more: true,
  });
});

test("any text is a valid query and finds exactly the tasks that contain its words", async () => {
  const client = await project().client();
  const unit = fc.constantFrom(..."ab\"'*%_-:()^\\ .eé語🐦", "NOT", " OR ", "NEAR(");
  const text = (maxLength) =>
    fc.string({ unit, minLength: 1, maxLength }).filter((value) => value.trim() !== "");
  const plain = (value) => value.toLowerCase().replaceAll("é", "e");
  const titles = await fc.sample(text(12), { seed: 4, numRuns: 300 });
  for (const title of titles) await client.call(addTask, { title });
  const property = fc.property(fc.oneof(text(4), fc.constantFrom(...titles)), async (query) => {
    const words = plain(query).split(" ");
    const expected = range(titles.length).filter((id) =>
      words.every((word) => plain(titles[id - 1]).includes(word)),
    );
    expect(ids((await client.call(search, { text: query, limit: 999 })).tasks).reverse()).toEqual(expected);
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});

test.each([false, true])(
  "accents do not count, and list's filters narrow a search (indexed: %p)",
  async (indexed) => {
    const p = project();
    p.ok("add", "Café menu", "--labels", "ui");
    p.ok("add", "Hours", "--description", "the cafe opens at nine", "--for", "ana", "--parent", "1");
    p.ok("add", "CAFE\u0301 sign", "--priority", "high");
    p.ok("add", "か");
    p.ok("claim", "3", "--by", "bob");
    p.ok("comment", "3", "@ana a quokka");
    p.ok("cancel", "3");
    p.ok("message", "add", "meet at the café");
    if (indexed) await pad(p);
    const found = (...args) => {
      const { tasks, messages } = p.json("search", ...args);
      return [ids(tasks), messages.length];
    };
    for (const word of ["cafe", "café", "CAFÉ"]) expect(found(word)).toEqual([[3, 2, 1], 1]);
    expect(found("が")).toEqual([[], 0]);
    expect(found("quokka")).toEqual([[3], 0]);
    const filtered = {
      "--status active": [2, 1],
      "--status cancelled": [3],
      "--label UI": [1],
      "--for ana": [2],
      "--mine --by ana": [2],
      "--parent 1": [2],
      "--ready": [2],
      "--priority high": [3],
      "--claimed-by bob": [3],
      "--stale": [],
    };
    for (const [flags, expected] of Object.entries(filtered))
      expect([flags, found("cafe", ...flags.split(" "))]).toEqual([flags, [expected, 0]]);
  },
);
