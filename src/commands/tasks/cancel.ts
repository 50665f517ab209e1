import { and, eq } from "drizzle-orm";
import { isActive, tasks } from "../../db/schema/tasks";
import { invalid, PigeonError, within } from "../../errors";
import { optional } from "../../input/fields";
import * as values from "../../input/values";
import { ascending, unique } from "../../lib/collections";
import { STATES, type Task } from "../../model";
import { type Author, diff } from "../events/record";
import { type Actionable, type Context, defineOperation } from "../operation";
import { applyMove, type Moved } from "./apply-move";
import { editTask } from "./edit";
import { dependentIds } from "./links";
import { note } from "./moves";
import { findTask, selectTasks, taskId, tasksById } from "./rows";

export interface Cancelled extends Moved {
  /** The tasks that still wait for the cancelled one, each with the command that frees it. */
  stranded: Actionable<Task>[];
  /** A duplicate's dependents, which now come after the original. */
  redirected: Task[];
  /** Its children that are still open. Cancelling a task does not cancel them. */
  openChildren: Task[];
}

export const cancelTask = defineOperation({
  name: "cancelTask",
  summary: "Drop a task without doing it, and tell its owner",
  writes: true,
  policy: "cancel",
  input: {
    id: taskId,
    duplicateOf: optional(values.ref, "The task that covers it; its dependents move to that one"),
    note: { ...note, about: "Why it is dropped" },
    ...values.author,
  },
  run({ input, ...context }): Cancelled {
    const task = findTask({ ...context, id: input.id });
    const original =
      input.duplicateOf === undefined ? undefined : findOriginal({ ...context, task, id: input.duplicateOf });
    const news = diff({
      before: task,
      after: { status: "cancelled", note: input.note, duplicateOf: original },
    });
    const moved =
      Object.keys(news).length > 0
        ? applyMove({ ...context, move: "cancel", task, input: { ...input, duplicateOf: original } })
        : { task, freed: [] };
    const dependents = (): Task[] =>
      tasksById({ ...context, ids: dependentIds({ ...context, id: task.id }) });
    const redirected =
      original === undefined
        ? []
        : dependents().map(({ id }) =>
            redirect({ ...context, id, from: task.id, to: original, author: input }),
          );
    const stranded = dependents()
      .filter(({ status }) => STATES[status].active)
      .map((dependent) => ({
        ...dependent,
        command: `pigeon update ${dependent.id} --remove-after ${task.id}`,
      }));
    const openChildren = selectTasks({ ...context, where: and(eq(tasks.parent, task.id), isActive) });
    return { ...moved, stranded, redirected, openChildren };
  },
});

function findOriginal(options: Context & { task: Task; id: values.Ref }): number {
  const { id, status, duplicateOf } = findTask(options);
  if (id === options.task.id)
    throw invalid(`Task ${id} cannot be a duplicate of itself.`, "Name the other task.");
  if (status !== "cancelled") return id;
  const hint =
    duplicateOf === null ? `\`pigeon reopen ${id}\` brings it back.` : `Use --duplicate-of ${duplicateOf}.`;
  throw new PigeonError("conflict", `Task ${id} is cancelled, so it covers nothing.`, hint);
}

function redirect(options: Context & { id: number; from: number; to: number; author: Author }): Task {
  const { from, to, ...context } = options;
  const task = findTask(context);
  const after = unique([...task.after, to])
    .filter((id) => id !== from && id !== task.id)
    .sort(ascending);
  return within(`Moving #${task.id} to come after #${to}`, () =>
    editTask({ ...context, task, edits: { after } }),
  );
}
