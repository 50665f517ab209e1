import { invalid, PigeonError, within } from "../../errors";
import { optional } from "../../input/fields";
import * as values from "../../input/values";
import { ascending, unique } from "../../lib/collections";
import { STATES, type Task } from "../../model";
import { type Author, diff } from "../events/record";
import { type Actionable, type Context, defineOperation } from "../operation";
import { applyMove, type Moved } from "./apply-move";
import { blockedIds, withBlockerIds } from "./blockers";
import { editTask } from "./edit";
import { dependentIds } from "./links";
import { note } from "./moves";
import { findTask, openChildrenOf, taskId, tasksById } from "./rows";

export interface Cancelled extends Moved {
  /** The tasks that still wait for the cancelled one, each with the command that frees it. */
  stranded: Actionable<Task>[];
  /** The tasks that came after a duplicate or were blocked by it, and now wait for the original. */
  redirected: Task[];
  /** The first of its children that are still open. Cancelling a task does not cancel them. */
  openChildren: Task[];
}

const NAMED_CHILDREN = 20;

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
      tasksById({ ...context, ids: dependentIds({ ...context, id: task.id }) }).filter(
        ({ status }) => STATES[status].active,
      );
    const blocked = (): Task[] => tasksById({ ...context, ids: blockedIds({ ...context, id: task.id }) });
    const ids = original === undefined ? [] : unique([...dependents(), ...blocked()].map(({ id }) => id));
    const redirect = (id: number): Task[] =>
      waitForOriginal({ ...context, id, from: task.id, to: original as number, author: input });
    const freed = [...(moved.freed ?? []), ...ids.flatMap(redirect)].sort((a, b) => a.id - b.id);
    return {
      ...moved,
      freed,
      stranded: dependents().map((other) => ({
        ...other,
        command: `pigeon update ${other.id} --remove-after ${task.id}`,
      })),
      redirected: tasksById({ ...context, ids }),
      openChildren: openChildrenOf({ ...context, task, limit: NAMED_CHILDREN }),
    };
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

/** Returns the tasks that this frees, as it does when the original is already done. */
function waitForOriginal(
  options: Context & { id: number; from: number; to: number; author: Author },
): Task[] {
  const { from, to, ...context } = options;
  const task = findTask(context);
  const map = (id: number): number => (id === from ? to : id);
  const after = unique(task.after.map(map))
    .filter((id) => id !== task.id)
    .sort(ascending);
  const blockedBy =
    task.blockedBy && task.id !== to ? withBlockerIds({ text: task.blockedBy, map }) : task.blockedBy;
  return within(`Moving #${task.id} to come after #${to}`, () =>
    editTask({ ...context, task, edits: { after, blockedBy } }),
  ).freed;
}
