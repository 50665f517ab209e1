import { inArray, isNotNull, like, or } from "drizzle-orm";
import type { Db } from "../../db/queries";
import { events } from "../../db/schema/events";
import { messages } from "../../db/schema/messages";
import { hasPaths, tasks } from "../../db/schema/tasks";
import { SpooledFile } from "../../db/spool";
import { batchesOf, keysOf } from "../../lib/collections";
import { toJson } from "../../lib/json";
import { allRows, KINDS, type Kind, type Progress, rowsOf } from "../bundle";

/** Version 2 has the same shape as 1. It marks content that 0.1.0 would misread, so that it refuses the file. */
export const SNAPSHOT_VERSION = 2;
const BATCH = 100;

/** The snapshot, with a record on each line. Call it inside one read transaction, which a slow reader then cannot prolong. */
export function writeSnapshot(
  db: Db,
  progress: Progress,
): { content: SpooledFile; counts: Record<string, number> } {
  const content = new SpooledFile();
  const put = (text: string): void => content.append(Buffer.from(text));
  put(`{"version":${usesPlanning(db) ? SNAPSHOT_VERSION : 1}`);
  const counts: Record<string, number> = {};
  for (const kind of KINDS) {
    let count = 0;
    put(`,\n"${kind}":[`);
    for (const rows of batchesOf(allRows(db, kind), BATCH)) {
      put(rows.map((row) => `${count++ > 0 ? "," : ""}\n${lineOf(kind, row)}`).join(""));
      progress(`Exporting ${kind}`, count);
    }
    put("\n]");
    counts[kind] = count;
  }
  put("}\n");
  return { content, counts };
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
    events: inArray(events.kind, ["submitted", "sent-back", "cancelled", "unresolved"]),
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
