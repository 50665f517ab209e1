import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { project, TIMEOUT_MS } from "./support/project";
import { mockServer, serving, TOKEN } from "./support/server";

setDefaultTimeout(TIMEOUT_MS);

/** The fixtures are one queue as a release stored it. Add one for each new format, and never rewrite them. */
const fixture = (name) => join(import.meta.dir, "fixtures", name);
const { version: _, ...content } = JSON.parse(readFileSync(fixture("snapshot-1.json"), "utf8"));

test("a database of schema 2 opens whole, and can be worked on", () => {
  const p = project();
  p.write(p.db, Bun.gunzipSync(readFileSync(fixture("queue-2.db.gz"))));
  expect(p.json("snapshot", "export")).toMatchObject(content);
  expect(p.json("claim").task.title).toBe("Write the migration");
  expect(p.json("doctor").ok).toBe(true);
});

test("a database of schema 2 gains the new states, and a search index that ignores accents", () => {
  const p = project();
  p.write(p.db, Bun.gunzipSync(readFileSync(fixture("queue-2.db.gz"))));
  // As the release's own search would have left its index.
  {
    using db = new Database(p.db);
    db.run("insert or replace into search_index (rowid, text) values (1, 'café  ')");
    db.run("insert or replace into search_progress select 1, max(id) from events");
  }
  expect(p.json("search", "cafe").tasks).toMatchObject([{ id: 1 }]);
  p.ok("submit", `${p.json("claim").task.id}`);
  p.ok("cancel", `${p.json("add", "child", "--parent", "1").task.id}`);
  expect(p.json("status").counts).toMatchObject({ review: 1, cancelled: 1 });
  expect(p.json("doctor").ok).toBe(true);
});

test("a client and a server of the released protocol are both refused as a version mismatch", async () => {
  const server = await serving(project());
  const headers = {
    "pigeon-protocol": "1",
    authorization: `Bearer ${TOKEN}`,
    "content-type": "application/json",
  };
  const reply = await fetch(`${server.url}/operations/listTasks`, { method: "POST", headers, body: "{}" });
  expect((await reply.json()).error.code).toBe("version_mismatch");
  const released = server.clientOf(mockServer(() => Response.json({ tasks: [] }, { headers })));
  expect((await released.start("list").ended).err).toContain("Version mismatch");
});

test("a snapshot of version 1 restores whole", () => {
  const p = project();
  expect(p.json("snapshot", "import", "--file", fixture("snapshot-1.json")).skipped).toEqual([]);
  expect(p.json("snapshot", "export")).toMatchObject(content);
});

test("records that come with no uid get the ones that the release gave them, so that nothing is imported twice", () => {
  const p = project();
  const task = { title: "a", labels: ["x", "y"], plan: { steps: "q" }, createdAt: "2026-01-01" };
  const issue = {
    id: "bd-1",
    title: "t",
    labels: ["x"],
    status: "in_progress",
    updated_at: "2026-01-02",
  };
  p.sh("pigeon snapshot import --file -", JSON.stringify({ version: 1, tasks: [task] }));
  p.sh("pigeon import --from beads --file - --apply", JSON.stringify(issue));
  const { tasks, events } = p.json("snapshot", "export");
  expect([...tasks, ...events].map(({ uid }) => uid)).toEqual([
    "n4w81q9q48dpn",
    "b683mw5038npw",
    "q7fqtn6rye0gy",
    "q2myacjqet17b",
  ]);
});

test("a config of version 1 is read whole", () => {
  const p = project();
  const text = readFileSync(fixture("config-1.json"), "utf8");
  p.write(".pigeon/config.json", text);
  const { version: _, remoteToken: token, ...stored } = JSON.parse(text);
  const shown = p.ok("config", "--show");
  for (const value of Object.values(stored).flat()) expect(shown).toContain(value);
  p.ok("config", "--by", "bob");
  expect(JSON.parse(readFileSync(join(p.cwd, ".pigeon/config.json"), "utf8"))).toEqual({
    ...stored,
    version: 1,
    remoteToken: token,
    by: "bob",
  });
});
