import { placeholders, preparedOnce } from "../../db/queries";
import { tasks } from "../../db/schema/tasks";
import { newUid } from "../../db/uid";
import { BLANK_TASK, EDITABLE } from "../../input/task-fields";
import { subset, withoutUndefined } from "../../lib/collections";
import { reached, type Task, type TaskRow } from "../../model";
import { type Author, diff, recordEvent } from "../events/record";
import type { Context } from "../operation";
import { storeLinks } from "./links";
import { taskReader } from "./rows";

const insertRow = preparedOnce((db) =>
  db.insert(tasks).values(placeholders(tasks)).returning({ id: tasks.id }).prepare(),
);

/** What a task's first event states, where it is not blank. */
const STATED = ["status", "priority", ...EDITABLE.filter((field) => field !== "priority"), "plan"] as const;

/** With no id it has 0, and gets the next one when it is inserted. */
export function newTaskRow({ now, ...given }: Partial<TaskRow> & { now: string; title: string }): TaskRow {
  const times = { createdAt: now, updatedAt: now, ...reached(given.status ?? BLANK_TASK.status, now) };
  return { id: 0, uid: newUid(), ...BLANK_TASK, ...withoutUndefined(given), ...times };
}

export function insertTask(options: Context & { task: TaskRow; author: Author; text?: string }): Task {
  const { db, now, task, author, text } = options;
  const { id } = insertRow(db).get({ ...task, id: task.id || null });
  if (task.after.length > 0) storeLinks({ db, id, after: task.after });
  const changes = diff({
    before: { ...BLANK_TASK, status: null, priority: null },
    after: subset(task, STATED),
  });
  recordEvent({ db, now, kind: "added", author, taskId: id, text, changes });
  return taskReader(options)({ ...task, id });
}
