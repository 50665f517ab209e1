import { gt } from "drizzle-orm";
import type { Db } from "../../db/queries";
import { toJson } from "../../lib/json";
import { KINDS, type Kind, type Progress, rowsOf, TABLES } from "../bundle";

export const SNAPSHOT_VERSION = 1;
const BATCH = 2000;

/** The snapshot's text in pieces, with a record on each line. Call it inside one read transaction. */
export function writeSnapshot(
  db: Db,
  progress: Progress,
): { chunks: string[]; counts: Record<string, number> } {
  const chunks = [`{"version":${SNAPSHOT_VERSION}`];
  const counts: Record<string, number> = {};
  for (const kind of KINDS) {
    let count = 0;
    chunks.push(`,\n"${kind}":[`);
    for (let last = -1, full = true; full; ) {
      const rows = rowsOf(db, kind, { where: gt(TABLES[kind].id, last), limit: BATCH });
      chunks.push(rows.map((row) => `${count++ > 0 ? "," : ""}\n${lineOf(kind, row)}`).join(""));
      [last, full] = [rows.at(-1)?.id ?? last, rows.length === BATCH];
      progress(`Exporting ${kind}`, count);
    }
    chunks.push("\n]");
    counts[kind] = count;
  }
  return { chunks: [...chunks, "}\n"], counts };
}

function lineOf(kind: Kind, row: Record<string, unknown>): string {
  if (kind !== "events") return toJson(row);
  // Most of an event's columns are null, and events are most of the file.
  const event: Record<string, unknown> = {};
  for (const key in row) if (row[key] !== null) event[key] = row[key];
  event.changes = JSON.parse(String(row.changes));
  return toJson(event);
}
