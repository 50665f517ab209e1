import { gt, inArray, isNotNull, like, or } from "drizzle-orm";
import type { Db } from "../../db/queries";
import { events } from "../../db/schema/events";
import { messages } from "../../db/schema/messages";
import { hasPaths, tasks } from "../../db/schema/tasks";
import { keysOf } from "../../lib/collections";
import { toJson } from "../../lib/json";
import { KINDS, type Kind, type Progress, rowsOf, TABLES } from "../bundle";

/** Version 2 has the same shape as 1. It marks content that 0.1.0 would misread, so that it refuses the file. */
export const SNAPSHOT_VERSION = 2;
const BATCH = 2000;

/** The snapshot's text in pieces, with a record on each line. Call it inside one read transaction. */
export function writeSnapshot(
  db: Db,
  progress: Progress,
): { chunks: string[]; counts: Record<string, number> } {
  const chunks = [`{"version":${usesPlanning(db) ? SNAPSHOT_VERSION : 1}`];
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

function usesPlanning(db: Db): boolean {
  const { description, parent, assignee, status, plan } = tasks;
  const planned = or(
    ...[description, parent, assignee].map(isNotNull),
    inArray(status, ["review", "cancelled"]),
    hasPaths,
    like(plan, '%Done":[%'),
  );
  const signs = {
    tasks: planned,
    messages: isNotNull(messages.taskId),
    events: inArray(events.kind, ["submitted", "sent-back", "cancelled"]),
  };
  return keysOf(signs).some((kind) => rowsOf(db, kind, { where: signs[kind], limit: 1 }).length > 0);
}

function lineOf(kind: Kind, row: Record<string, unknown>): string {
  // The counts of children are worked out again on import, and a message's sessions mean nothing elsewhere.
  if (kind !== "events")
    return toJson({ ...row, childrenOpen: undefined, childrenDone: undefined, sessions: undefined });
  // Most of an event's columns are null, and events are most of the file.
  const event: Record<string, unknown> = {};
  for (const key in row) if (row[key] !== null) event[key] = row[key];
  event.changes = JSON.parse(String(row.changes));
  return toJson(event);
}
