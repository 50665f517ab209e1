import { Database } from "bun:sqlite";
import { join } from "node:path";
import { queueIn } from "../../src/config/discover";
import type { Connection } from "../../src/db/connection";
import { makeFolderFor } from "../../src/db/folder";
import { createQueue } from "../../src/db/open";
import { newUid } from "../../src/db/uid";
import { PRIORITIES } from "../../src/model";
import { seededRandom } from "../random";
import { type Env, isolatedEnv, mustRun, scratchFolder } from "../scratch";

export interface Project {
  cwd: string;
  env: Env;
  db: string;
}

export interface Size {
  done: number;
  pending: number;
}

const random = seededRandom(1);
const below = (limit: number): number => Math.floor(random() * limit);
const LETTERS = "eeeettaaooiinnsshrrdlcumwfgypbvk";
const VOCABULARY = Array.from({ length: 20_000 }, () =>
  Array.from({ length: 3 + below(7) }, () => LETTERS[below(LETTERS.length)]).join(""),
);
const LABELS = ["docs", "ci", "bug", "ui", "api", "release", "perf", "tests"];

/** Made-up prose in which, as in real prose, a few words are very common and most are rare. */
export function words(count: number): string {
  return Array.from({ length: count }, () => VOCABULARY[Math.floor(VOCABULARY.length ** random()) - 1]).join(
    " ",
  );
}

/** A text of the length of a usual note. */
export function prose(): string {
  return `${words(110).slice(0, 329)}.`;
}

export function emptyProject(): Project {
  const cwd = scratchFolder();
  const env = isolatedEnv(cwd);
  mustRun(["git", "init", "--quiet"], { cwd, env });
  mustRun(["git", "read-tree", "--empty"], { cwd, env });
  return { cwd, env, db: queueIn(cwd) };
}

/** A Git repository whose queue has finished tasks, each with three events, and then pending ones. */
export function seededProject(size: Size, extra?: (connection: Connection) => void): Project {
  const project = emptyProject();
  makeFolderFor(project.db);
  const { connection } = createQueue(project.db);
  connection.transaction("write", () => {
    for (let id = 1; id <= size.done + size.pending; id++) insertTask(connection, id, id <= size.done);
    extra?.(connection);
  });
  connection.pragma("wal_checkpoint(truncate)");
  connection.close();
  return project;
}

/** Where the bare server inserts: one table, as durable as a queue. */
export function floorDatabase(): string {
  const path = join(scratchFolder(), "floor.db");
  const db = new Database(path);
  db.run("pragma journal_mode = wal; create table floor (id integer primary key, text text)");
  db.close();
  return path;
}

export function insert(
  connection: Connection,
  table: string,
  row: Record<string, string | number | null>,
): void {
  const columns = Object.keys(row).map((column) => `"${column}"`);
  const statement = `insert into ${table} (${columns}) values (${columns.map(() => "?")})`;
  connection.sqlite.query(statement).run(...Object.values(row));
}

export function seedTime(step: number): string {
  return new Date(Date.UTC(2026, 0, 1) + step * 1000).toISOString();
}

function insertTask(connection: Connection, id: number, done: boolean): void {
  const [added, claimed, finished] = [seedTime(id * 3), seedTime(id * 3 + 1), seedTime(id * 3 + 2)];
  const by = `agent${below(8)}`;
  const label = LABELS[below(LABELS.length)] ?? "";
  const fields = {
    title: words(4 + below(6)),
    priority: PRIORITIES[below(4)] ?? "",
    note: id % 2 ? words(10 + below(30)) : null,
  };
  const state = done
    ? { status: "done", claimedBy: by, claimedAt: claimed, doneAt: finished, updatedAt: finished }
    : { status: "pending", claimedBy: null, claimedAt: null, doneAt: null, updatedAt: added };
  insert(connection, "tasks", {
    id,
    uid: newUid(),
    ...fields,
    labels: label,
    after: "[]",
    waitingFor: "[]",
    createdAt: added,
    ...state,
  });

  const record = (kind: string, at: string, changes: object): void =>
    insert(connection, "events", {
      uid: newUid(),
      at,
      kind,
      by,
      taskId: id,
      changes: JSON.stringify(changes),
    });
  const initial = Object.entries({ status: "pending", ...fields, labels: [label] }).filter(([, to]) => to);
  record("added", added, Object.fromEntries(initial.map(([field, to]) => [field, { from: null, to }])));
  if (!done) return;
  record("claimed", claimed, {
    status: { from: "pending", to: "claimed" },
    claimedBy: { from: null, to: by },
  });
  record("done", finished, { status: { from: "claimed", to: "done" } });
}
