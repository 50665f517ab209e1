import { and, desc, eq, gt, inArray, isNotNull, isNull, notInArray, type SQL, sql } from "drizzle-orm";
import { among, type Db, narrow, type Selection } from "../../db/queries";
import { events } from "../../db/schema/events";
import { type Handoff, handoffs } from "../../db/schema/handoffs";
import { tasks } from "../../db/schema/tasks";
import { newUid } from "../../db/uid";
import { invalid, PigeonError } from "../../errors";
import { optional, required, toggle } from "../../input/fields";
import * as values from "../../input/values";
import type { EventKind, Task } from "../../model";
import { currentCursor } from "../events/activity";
import { diff, laterThan, recordEvent } from "../events/record";
import { finder } from "../find";
import { defineOperation } from "../operation";
import { newestPage, offset } from "../paging";

export type TouchedTask = Pick<Task, "id" | "title" | "status">;

export const EMPTY_LISTS = { workingOn: [], findings: [], nextSteps: [], blockers: [] };
export const undeleted = isNull(handoffs.deletedAt);
const findHandoffRow = finder({
  table: handoffs,
  noun: "handoff",
  listedBy: "handoff list",
  where: undeleted,
});
const MOST_TOUCHED = 50;
const SIDE_EFFECTS: EventKind[] = ["freed", "held", "committed", "messaged"];

const handoffId = required(values.ref, "The handoff's id or uid");
const lists = {
  workingOn: optional(values.points, "What is in progress"),
  findings: optional(values.points, "What you learned", { flag: "finding" }),
  nextSteps: optional(values.points, "What to do next", { flag: "next" }),
  blockers: optional(values.points, "What is in the way", { flag: "blocker" }),
};

export const storeHandoff = defineOperation({
  name: "storeHandoff",
  summary: "Save a handoff for the next session",
  writes: true,
  policy: "handoff",
  input: { summary: required(values.body, "Where things stand, in a paragraph"), ...lists, by: values.by },
  run({ input, ...context }): { handoff: Handoff; touched: TouchedTask[] } {
    const { db, now } = context;
    const previous = newestHandoffs({ db, where: savedBy(input.by), limit: 1 })[0]?.cursor ?? 0;
    // Its cursor is its own event, so that the brief's diff starts just after it.
    const cursor = currentCursor({ db }) + 1;
    const row = db
      .insert(handoffs)
      .values({ uid: newUid(), ...EMPTY_LISTS, ...input, cursor, createdAt: now, updatedAt: now })
      .returning()
      .get();
    recordEvent({ ...context, kind: "handoff-saved", author: input, handoffId: row.id });
    return { handoff: toHandoff(row), touched: touchedSince({ db, by: input.by, cursor: previous }) };
  },
});

export const loadHandoff = defineOperation({
  name: "loadHandoff",
  summary: "Show a whole handoff; your latest by default",
  writes: false,
  input: { id: optional(values.ref, handoffId.about), by: values.by },
  run({ input, db }): { handoff: Handoff } {
    const handoff =
      input.id === undefined
        ? lastHandoff({ db, by: input.by })
        : toHandoff(findHandoffRow({ db, id: input.id }));
    if (handoff) return { handoff };
    throw new PigeonError(
      "not_found",
      "There is no handoff yet.",
      "Save one with `pigeon handoff save --summary TEXT`.",
    );
  },
});

export const listHandoffs = defineOperation({
  name: "listHandoffs",
  summary: "List recent handoffs, oldest first",
  writes: false,
  input: {
    by: optional(values.name, "Only this name's"),
    latest: optional(toggle, "Only each name's latest"),
    limit: optional(values.count, "How many of the newest (default 20)"),
    offset,
  },
  run({ input: { by, latest, limit = 20, offset }, db }): { handoffs: Handoff[]; more: boolean } {
    const where = and(
      by === undefined ? undefined : savedBy(by),
      latest
        ? among(
            handoffs.id,
            latestOfEach({ db }).map(({ id }) => id),
          )
        : undefined,
    );
    const select = (range: Selection): Handoff[] => newestHandoffs({ db, where, ...range });
    const { items, more } = newestPage({ limit, offset, select });
    return { handoffs: items, more };
  },
});

export const editHandoff = defineOperation({
  name: "editHandoff",
  summary: "Replace a handoff's summary or lists",
  writes: true,
  input: { id: handoffId, summary: optional(values.body, "A new summary"), ...lists, by: values.by },
  run({ input: { id, by, ...edits }, ...context }): { handoff: Handoff } {
    if (Object.keys(edits).length === 0)
      throw invalid("Nothing to edit.", "Give --summary or a list; a blank clears the list.");
    const before = toHandoff(findHandoffRow({ ...context, id }));
    const updatedAt = laterThan({ previous: before.updatedAt, now: context.now });
    context.db
      .update(handoffs)
      .set({ ...edits, updatedAt })
      .where(eq(handoffs.id, before.id))
      .run();
    const changes = diff({ before, after: edits });
    const event = { kind: "handoff-edited", author: { by }, handoffId: before.id, changes } as const;
    recordEvent({ ...context, ...event, now: updatedAt });
    return { handoff: { ...before, ...edits, updatedAt } };
  },
});

export const deleteHandoff = defineOperation({
  name: "deleteHandoff",
  summary: "Delete a handoff and its text",
  writes: true,
  input: { id: handoffId, by: values.by },
  run({ input, ...context }): { handoff: Handoff } {
    const handoff = toHandoff(findHandoffRow({ ...context, id: input.id }));
    eraseHandoff({ db: context.db, id: handoff.id, at: context.now });
    recordEvent({ ...context, kind: "handoff-deleted", author: input, handoffId: handoff.id });
    return { handoff };
  },
});

/** Its edits' old and new values go too. */
export function eraseHandoff({ db, id, at }: { db: Db; id: number; at: string }): void {
  db.update(handoffs)
    .set({ summary: "", ...EMPTY_LISTS, deletedAt: at })
    .where(eq(handoffs.id, id))
    .run();
  db.update(events).set({ changes: "{}", text: null }).where(eq(events.handoffId, id)).run();
}

/** The caller's own latest handoff, else anybody's. */
export function lastHandoff({ db, by }: { db: Db; by?: string }): Handoff | undefined {
  const latest = (where?: SQL): Handoff | undefined => newestHandoffs({ db, where, limit: 1 })[0];
  return (by === undefined ? undefined : latest(savedBy(by))) ?? latest();
}

/** By time, not id: a merge can add an old handoff under a new id. */
export function newestHandoffs(options: Selection & { db: Db }): Handoff[] {
  const selection = { ...options, where: and(undeleted, options.where) };
  const query = options.db.select().from(handoffs).$dynamic();
  return narrow(query, selection, desc(handoffs.createdAt), desc(handoffs.id)).all().map(toHandoff);
}

/** Each name's latest handoff, newest first. */
export function latestOfEach({ db }: { db: Db }): Pick<Handoff, "id" | "by" | "createdAt">[] {
  // SQLite takes a group's other columns from the row that has its maximum.
  const createdAt = sql<string>`max(${handoffs.createdAt})`;
  return db
    .select({ id: handoffs.id, by: handoffs.by, createdAt })
    .from(handoffs)
    .where(undeleted)
    .groupBy(handoffs.by)
    .orderBy(desc(createdAt))
    .all();
}

function savedBy(by: string | undefined): SQL {
  return by === undefined ? isNull(handoffs.by) : eq(handoffs.by, by);
}

/** The tasks that `by` has written to most recently. */
function touchedSince({ db, by, cursor }: { db: Db; by?: string; cursor: number }): TouchedTask[] {
  // The plus keeps SQLite on the newest events, and off the index of every task's.
  const taskId = sql`+${events.taskId}`;
  const own = by === undefined ? isNull(events.by) : eq(events.by, by);
  const touched = db
    .selectDistinct({ taskId })
    .from(events)
    .where(and(gt(events.id, cursor), own, isNotNull(taskId), notInArray(events.kind, SIDE_EFFECTS)))
    .orderBy(desc(events.id))
    .limit(MOST_TOUCHED);
  return db
    .select({ id: tasks.id, title: tasks.title, status: tasks.status })
    .from(tasks)
    .where(inArray(tasks.id, touched))
    .orderBy(tasks.id)
    .all();
}

function toHandoff(row: typeof handoffs.$inferSelect): Handoff {
  const { deletedAt: _, ...handoff } = row;
  return handoff;
}
