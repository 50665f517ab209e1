import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "../db/connection";
import { among, insertRow, selectRows } from "../db/rows";
import { decisions } from "../db/schema/sessions";
import { newUid } from "../db/uid";
import { PigeonError } from "../errors";
import { optional, required } from "../input/fields";
import { toggle } from "../input/types";
import * as values from "../input/values";
import type { Decision } from "../model";
import { findRow } from "./find";
import { defineOperation } from "./operation";
import { offset, type Paging, page } from "./paging";
import { changeTask, recordEvent } from "./record";
import { findTask } from "./task-rows";

export const standing = sql`id not in (select supersedes from decisions where supersedes is not null)`;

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
    const row = insertRow(db, decisions, {
      uid: newUid(),
      by,
      taskId: task?.id,
      supersedes: replaced?.id,
      createdAt: now,
      text,
    });
    const event = { ...context, kind: "decided", author: input, decisionId: row.id, text } as const;
    if (task) changeTask({ ...event, task, patch: () => ({}) });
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
      input.all ? undefined : standing,
      input.task === undefined
        ? undefined
        : eq(decisions.taskId, findTask({ ...context, id: input.task }).id),
    );
    const { items, more } = page({
      ...input,
      select: (range) => newestDecisions({ ...context, where, ...range }),
    });
    return { decisions: items.reverse(), more };
  },
});

export function newestDecisions(options: Paging & { db: Db; where?: SQL }): Decision[] {
  const rows = selectRows(options.db, decisions, { ...options, orderBy: desc(decisions.id) });
  if (rows.length === 0) return [];
  const successors = selectRows(options.db, decisions, {
    where: among(
      decisions.supersedes,
      rows.map(({ id }) => id),
    ),
  });
  const successorOf = new Map(successors.map(({ id, supersedes }) => [supersedes, id]));
  return rows.map((row) => ({ ...row, supersededBy: successorOf.get(row.id) ?? null }));
}

function findStanding(options: { db: Db; id: values.Ref }): typeof decisions.$inferSelect {
  const row = findRow({ ...options, table: decisions, noun: "decision", listedBy: "decision list --all" });
  const [successor] = selectRows(options.db, decisions, { where: eq(decisions.supersedes, row.id) });
  if (!successor) return row;
  const message = `Decision ${row.id} was already superseded by decision ${successor.id}.`;
  throw new PigeonError("conflict", message, `Use --supersedes ${successor.id}.`);
}
