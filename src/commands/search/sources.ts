import { and, isNotNull, isNull, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { among, type Db } from "../../db/queries";
import { decisions } from "../../db/schema/decisions";
import { events } from "../../db/schema/events";
import { messages } from "../../db/schema/messages";
import { tasks } from "../../db/schema/tasks";
import { fieldsWith, holdsOf, TASK_FIELDS } from "../../input/task-fields";
import { isRecord, recordFrom } from "../../lib/collections";
import { type EventKind, PLAN_LISTS } from "../../model";

export interface Passage {
  field: string;
  text: string;
}

export interface Source {
  /** Keeps the kinds of record apart among the index's row ids. */
  base: number;
  /** The column of `events` that names a changed record. */
  subject: SQLiteColumn;
  /** Each record's searchable texts, the most telling first. */
  passages(options: { db: Db; ids: readonly number[] }): Map<number, Passage[]>;
}

/** The room that each source has among the index's row ids. */
export const SPAN = 2 ** 48;

const SEARCHED = fieldsWith("search").sort((a, b) => TASK_FIELDS[a].search - TASK_FIELDS[b].search);
/** Their earlier versions can be found too. */
const PROSE = SEARCHED.filter((field) => holdsOf(field) === "prose");
const SAID: Partial<Record<EventKind, string>> = {
  commented: "comment",
  decided: "decision",
  committed: "commit",
};

export const TASKS: Source = {
  base: 0,
  subject: events.taskId,
  passages({ db, ids }): Map<number, Passage[]> {
    const rows = db
      .select({ id: tasks.id, ...recordFrom(SEARCHED, (field) => tasks[field] as SQLiteColumn) })
      .from(tasks)
      .where(among(tasks.id, ids))
      .all();
    const current = new Map(rows.map((row) => [row.id, row]));
    const found = new Map(
      rows.map((row) => [row.id, passagesOf(recordFrom(SEARCHED, (field) => textOf(row[field])))]),
    );
    const versions = recordFrom(
      PROSE,
      (field) => sql<string | null>`json_extract(${events.changes}, ${`$.${field}.to`})`,
    );
    const past = db
      .select({ id: sql<number>`${events.taskId}`, kind: events.kind, said: events.text, versions })
      .from(events)
      .where(
        and(
          among(events.taskId, ids),
          isNull(events.messageId),
          or(isNotNull(events.text), ...Object.values(versions).map((version) => isNotNull(version))),
        ),
      )
      .all();
    for (const { id, kind, said, versions } of past) {
      const earlier = PROSE.filter((field) => versions[field] !== current.get(id)?.[field]).map((field) => [
        `earlier ${field}`,
        versions[field],
      ]);
      found.get(id)?.push(...passagesOf({ ...Object.fromEntries(earlier), [SAID[kind] ?? "history"]: said }));
    }
    return found;
  },
};

/** A notice only repeats what its task's history holds. */
export const MESSAGES = plainSource({
  base: SPAN,
  subject: events.messageId,
  text: messages.body,
  where: isNull(messages.notice),
});
export const DECISIONS = plainSource({ base: 2 * SPAN, subject: events.decisionId, text: decisions.text });
export const SOURCES = [TASKS, MESSAGES, DECISIONS];

/** For records that have one text. */
function plainSource({
  text,
  where,
  ...source
}: Omit<Source, "passages"> & { text: SQLiteColumn; where?: SQL }): Source {
  const table = text.table as typeof messages | typeof decisions;
  const passages: Source["passages"] = ({ db, ids }) => {
    const rows = db
      .select({ id: table.id, text })
      .from(table)
      .where(and(among(table.id, ids), where))
      .all();
    return new Map(rows.map((row) => [row.id, passagesOf({ [text.name]: String(row.text) })]));
  };
  return { ...source, passages };
}

function textOf(value: unknown): string {
  return isRecord(value) ? PLAN_LISTS.flatMap((list) => value[list]).join("\n") : String(value ?? "");
}

function passagesOf(texts: Record<string, string | null>): Passage[] {
  return Object.entries(texts).flatMap(([field, text]) => (text ? { field, text } : []));
}
