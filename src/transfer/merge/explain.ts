/** A merge judges by events, so values that come without any are first given one. */

import { justAfter, laterThan } from "../../commands/events/record";
import { holdsOf } from "../../input/task-fields";
import { isBlank, recordFrom } from "../../lib/collections";
import type { Changes } from "../../model";
import type { Incoming, Row } from "../bundle";
import { RECORDED } from "../new-task";
import { type Event, type History, isWhole } from "./history";
import { inOrder, valueIn, valuesSetBy } from "./reconcile";

type Task = Row<"tasks">;

/** The recorded fields of 0.1.0. Never add to this list. */
const FIRST_FIELDS = [
  "status",
  "claimedBy",
  "blockedBy",
  "title",
  "url",
  "note",
  "priority",
  "labels",
  "after",
  "plan",
];

export function explainNewTask(task: Incoming<"tasks">, history: History): void {
  if (!history.comesWhole(task.id)) stateImport(task, valuesOf(task), task.updatedAt, history);
}

/** The incoming task's history, with an event added for any value that it does not account for. */
export function explainTwin(
  task: Incoming<"tasks">,
  twin: Task,
  local: readonly Event[],
  history: History,
): Event[] {
  const own = history.incoming("taskId", twin.id);
  return [...own, ...(isWhole(own) ? handEdit(task, own, history) : laterImport(task, twin, local, history))];
}

function laterImport(
  task: Incoming<"tasks">,
  twin: Task,
  local: readonly Event[],
  history: History,
): Event[] {
  const imports = inOrder(local).filter(({ kind }) => kind === "imported");
  const previous = imports.findLast(({ at }) => task.unversioned || at <= task.updatedAt) ?? imports[0];
  const before = previous ? valuesSetBy(previous) : valuesOf(twin);
  const values = valuesOf(task);
  for (const field of task.omitted ?? []) if (field in values) values[field] = valueIn(before, field);
  if (RECORDED.every((field) => Bun.deepEquals(values[field], valueIn(before, field)))) return [];
  // With no later time of its own it is only just newer than what it follows, and so loses to any edit.
  const follows = previous?.at ?? twin.createdAt;
  const at = task.unversioned || task.updatedAt === follows ? justAfter(follows) : task.updatedAt;
  // A tracker with no times can return to earlier values, and that is a change too.
  return [
    stateImport(task, values, at, history, task.unversioned && task.origin ? previous?.uid : undefined),
  ];
}

/** A value that no event ever set was typed into the file. */
function handEdit(task: Incoming<"tasks">, own: readonly Event[], history: History): Event[] {
  const past = own.map(valuesSetBy);
  const changes: Changes = {};
  for (const [field, to] of Object.entries(valuesOf(task))) {
    const held = past
      .filter((values, index) => field in values || isWhole(own.slice(index, index + 1)))
      .map((values) => valueIn(values, field));
    if (!held.some((value) => Bun.deepEquals(value, to))) changes[field] = { from: held.at(-1) ?? null, to };
  }
  if (Object.keys(changes).length === 0) return [];
  const at = laterThan({ previous: inOrder(own).at(-1)?.at ?? task.createdAt, now: task.updatedAt });
  return [
    history.explain(`${task.uid} ${at} ${JSON.stringify(changes)}`, {
      kind: "updated",
      at,
      taskId: task.id,
      changes,
    }),
  ];
}

function stateImport(
  task: Incoming<"tasks">,
  values: Record<string, unknown>,
  at: string,
  history: History,
  version = task.unversioned ? "" : task.updatedAt,
): Event {
  const changes: Changes = {};
  for (const field in values) if (values[field] !== null) changes[field] = { from: null, to: values[field] };
  const text = task.origin ? `From ${task.origin}` : null;
  const seed = `${task.uid} ${version} ${identityOf(task, values)}`;
  return history.explain(seed, { kind: "imported", at, taskId: task.id, text, changes });
}

/**
 * What makes an import the same one in any queue. These are in people's histories, so a field that came later
 * counts only where it is set. Ids differ between queues, so it counts only that there are some.
 */
function identityOf(task: Task, values: Record<string, unknown>): string {
  const stated = Object.entries(values).filter(
    ([field, value]) => value !== null || FIRST_FIELDS.includes(field),
  );
  const portable = stated.map(([field, value]) => [field, holdsOf(field) === "taskId" ? true : value]);
  return JSON.stringify({ ...Object.fromEntries(portable), after: task.after.length });
}

/** A task's fields as its history spells them. */
function valuesOf(task: Task): Record<string, unknown> {
  return recordFrom(RECORDED, (field) => (isBlank(task[field]) ? null : task[field]));
}
