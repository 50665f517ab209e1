import { justAfter, laterThan } from "../../commands/events/record";
import { isBlank, recordFrom } from "../../lib/collections";
import type { Changes } from "../../model";
import type { Records, Row } from "../bundle";
import { RECORDED } from "../new-task";
import type { Event, History } from "./history";
import { inOrder, valueIn, valuesSetBy } from "./reconcile";

/** A merge judges by events, so values that come without any are first given one. */

type Task = Row<"tasks">;
type Incoming = Records["tasks"][number];

export function explainNewTask(task: Incoming, history: History): void {
  if (!isWhole(history.incoming("taskId", task.id)))
    stateImport(task, valuesOf(task), task.updatedAt, history);
}

/** The incoming task's history, with an event added for any value that it does not account for. */
export function explainTwin(task: Incoming, twin: Task, local: readonly Event[], history: History): Event[] {
  const own = history.incoming("taskId", twin.id);
  return [...own, ...(isWhole(own) ? handEdit(task, own, history) : laterImport(task, twin, local, history))];
}

function laterImport(task: Incoming, twin: Task, local: readonly Event[], history: History): Event[] {
  const imports = inOrder(local).filter(({ kind }) => kind === "imported");
  const previous = imports.findLast(({ at }) => task.unversioned || at <= task.updatedAt) ?? imports[0];
  const before = previous ? valuesSetBy(previous) : valuesOf(twin);
  const values = valuesOf(task);
  for (const field of task.omitted ?? []) if (field in values) values[field] = valueIn(before, field);
  if (RECORDED.every((field) => Bun.deepEquals(values[field], valueIn(before, field)))) return [];
  // With no later time of its own it is only just newer than what it follows, and so loses to any edit.
  const follows = previous?.at ?? twin.createdAt;
  const at = task.unversioned || task.updatedAt === follows ? justAfter(follows) : task.updatedAt;
  return [stateImport(task, values, at, history)];
}

/** A value that no event ever set was typed into the file. */
function handEdit(task: Incoming, own: readonly Event[], history: History): Event[] {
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

function stateImport(task: Incoming, values: Record<string, unknown>, at: string, history: History): Event {
  const changes: Changes = {};
  for (const field in values) if (values[field] !== null) changes[field] = { from: null, to: values[field] };
  const text = task.origin ? `From ${task.origin}` : null;
  // Ids differ between queues, so only the number of prerequisites is part of the event's identity.
  const content = JSON.stringify({ ...values, after: task.after.length });
  const seed = `${task.uid} ${task.unversioned ? "" : task.updatedAt} ${content}`;
  return history.explain(seed, { kind: "imported", at, taskId: task.id, text, changes });
}

/** A task's fields as its history spells them. */
function valuesOf(task: Task): Record<string, unknown> {
  return recordFrom(RECORDED, (field) => (isBlank(task[field]) ? null : task[field]));
}

function isWhole(events: readonly Event[]): boolean {
  return events.some(({ kind }) => kind === "added" || kind === "imported");
}
