import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { project, TIMEOUT_MS } from "./support/project";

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

test("a snapshot of version 1 restores whole", () => {
  const p = project();
  expect(p.json("snapshot", "import", "--file", fixture("snapshot-1.json")).skipped).toEqual([]);
  expect(p.json("snapshot", "export")).toMatchObject(content);
});
