import { placeholders, preparedOnce } from "../../db/queries";
import { tasks } from "../../db/schema/tasks";
import { newUid } from "../../db/uid";
import { invalid } from "../../errors";
import { flagOf, type Parsed, required } from "../../input/fields";
import { BLANK_TASK, EDIT_INPUTS, EDITABLE } from "../../input/task-fields";
import * as values from "../../input/values";
import type { Task } from "../../model";
import { diff, recordEvent } from "../events/record";
import { type Context, defineOperation } from "../operation";
import { changeTask } from "./change";
import { refuseCycle, resolvePrerequisites, storeLinks } from "./prerequisites";
import { findTask, taskId, taskReader } from "./rows";

const { title: newTitle, ...details } = EDIT_INPUTS;

/** What `add` takes besides a title. */
export const taskDetails = { ...details, ...values.author };

const insertTask = preparedOnce((db) =>
  db
    .insert(tasks)
    .values({ ...placeholders(tasks), id: undefined })
    .returning()
    .prepare(),
);

export const addTask = defineOperation({
  name: "addTask",
  summary: "Add a pending task",
  writes: true,
  policy: "add",
  input: { title: required(values.title, "What needs doing"), ...taskDetails },
  run({ input, ...context }): { task: Task } {
    return { task: createTask({ ...context, input }) };
  },
});

export const updateTask = defineOperation({
  name: "updateTask",
  summary: "Edit a task's title, URL, note, priority, labels or prerequisites",
  writes: true,
  policy: "update",
  input: { id: taskId, title: newTitle, ...taskDetails },
  run({ input, ...context }): { task: Task } {
    const { id, by, intent, after: refs, ...plain } = input;
    if (Object.keys(plain).length === 0 && !refs) {
      throw invalid(
        "Nothing to update.",
        `Give at least one of ${EDITABLE.map((key) => `--${flagOf(EDIT_INPUTS, key)}`).join(", ")}.`,
      );
    }
    const task = findTask({ ...context, id });
    const order = refs && resolvePrerequisites({ ...context, refs });
    const edits = { ...plain, ...order };
    if (Object.keys(diff({ before: task, after: edits })).length === 0 && !intent) return { task };
    if (order) {
      refuseCycle({ ...context, id: task.id, after: order.after });
      storeLinks({ ...context, id: task.id, after: order.after });
    }
    return { task: changeTask({ ...context, task, kind: "updated", author: input, patch: () => edits }) };
  },
});

export function createTask(
  options: Context & { input: Parsed<typeof taskDetails> & { title: string }; done?: boolean },
): Task {
  const { db, now, project, input, done } = options;
  const { by, intent, after: refs = [], ...given } = input;
  const { after, waitingFor } = resolvePrerequisites({ db, now, project, refs });
  const stated = {
    status: done ? "done" : BLANK_TASK.status,
    priority: BLANK_TASK.priority,
    ...given,
    after,
  };
  const times = { createdAt: now, updatedAt: now, doneAt: done ? now : null };
  const task = taskReader(options)(
    insertTask(db).get({ ...BLANK_TASK, uid: newUid(), ...stated, waitingFor, ...times }),
  );
  if (after.length > 0) storeLinks({ db, id: task.id, after });
  const changes = diff({ before: { ...BLANK_TASK, status: null, priority: null }, after: stated });
  recordEvent({ db, now, project, kind: "added", author: { by, intent }, taskId: task.id, changes });
  return task;
}
