import { and, desc, eq, isNotNull, notInArray, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { among, type Db, narrow, type Selection } from "../../db/queries";
import { type Decision, decisions } from "../../db/schema/decisions";
import { newUid } from "../../db/uid";
import { PigeonError } from "../../errors";
import { optional, required, toggle } from "../../input/fields";
import * as values from "../../input/values";
import { recordEvent } from "../events/record";
import { finder } from "../find";
import { defineOperation } from "../operation";
import { newestPage, offset } from "../paging";
import { changeTask } from "../tasks/change";
import { findTask } from "../tasks/rows";

const findDecision = finder({ table: decisions, noun: "decision", listedBy: "decision list --all" });
const successors = alias(decisions, "successors");

/** The decisions that no later one has replaced. */
export function standing({ db }: { db: Db }): SQL {
  return notInArray(
    decisions.id,
    db.select({ id: successors.supersedes }).from(successors).where(isNotNull(successors.supersedes)),
  );
}

export const addDecision = defineOperation({
  name: "addDecision",
  summary: "Record a decision",
  writes: true,
  policy: "decision",
  input: {
    text: required(values.body, "What was decided, and why"),
    task: optional(values.ref, "The task that it concerns"),
    supersedes: optional(values.ref, "The decision that it replaces"),
    by: values.by,
  },
  run({ input, ...context }): { decision: Decision } {
    const { db, now } = context;
    const { text, by } = input;
    const replaced = input.supersedes === undefined ? undefined : findStanding({ db, id: input.supersedes });
    const about = input.task ?? replaced?.taskId ?? undefined;
    const task = about === undefined ? undefined : findTask({ ...context, id: about });
    const row = db
      .insert(decisions)
      .values({ uid: newUid(), by, taskId: task?.id, supersedes: replaced?.id, createdAt: now, text })
      .returning()
      .get();
    const event = { ...context, kind: "decided", author: input, decisionId: row.id, text } as const;
    if (task) changeTask({ ...event, task });
    else recordEvent(event);
    return { decision: { ...row, supersededBy: null } };
  },
});

export const listDecisions = defineOperation({
  name: "listDecisions",
  summary: "List the decisions that stand, oldest first",
  writes: false,
  input: {
    task: optional(values.ref, "Only this task's"),
    all: optional(toggle, "Include superseded decisions"),
    limit: optional(values.count, "Only the newest this many"),
    offset,
  },
  run({ input, ...context }): { decisions: Decision[]; more: boolean } {
    const where = and(
      input.all ? undefined : standing(context),
      input.task === undefined
        ? undefined
        : eq(decisions.taskId, findTask({ ...context, id: input.task }).id),
    );
    const select = (range: Selection): Decision[] => newestDecisions({ ...context, where, ...range });
    const { items, more } = newestPage({ ...input, select });
    return { decisions: items, more };
  },
});

export function newestDecisions(options: Selection & { db: Db }): Decision[] {
  const { db } = options;
  const rows = narrow(db.select().from(decisions).$dynamic(), options, desc(decisions.id)).all();
  const successorOf = successorsOf({ db, ids: rows.map(({ id }) => id) });
  return rows.map((row) => ({ ...row, supersededBy: successorOf.get(row.id) ?? null }));
}

function successorsOf({ db, ids }: { db: Db; ids: number[] }): Map<number | null, number> {
  if (ids.length === 0) return new Map();
  const rows = db
    .select()
    .from(decisions)
    .where(among(decisions.supersedes, ids))
    .orderBy(decisions.id)
    .all();
  return new Map(rows.map(({ id, supersedes }) => [supersedes, id]));
}

function findStanding({ db, id }: { db: Db; id: values.Ref }): typeof decisions.$inferSelect {
  const row = findDecision({ db, id });
  const successor = successorsOf({ db, ids: [row.id] }).get(row.id);
  if (successor === undefined) return row;
  const message = `Decision ${row.id} was already superseded by decision ${successor}.`;
  throw new PigeonError("conflict", message, `Use --supersedes ${successor}.`);
}
