import { eq } from "drizzle-orm";
import { tasks } from "../../db/schema/tasks";
import { withoutUndefined } from "../../lib/collections";
import type { Task, TaskRow } from "../../model";
import { type Author, diff, laterThan, type NewEvent, recordEvent } from "../events/record";
import type { Context } from "../operation";
import { taskReader } from "./rows";

export type TaskPatch = Partial<Omit<TaskRow, "id" | "uid" | "createdAt" | "updatedAt">>;

/** Applies a patch and records it. `patch` gets the time of the change, for fields such as `doneAt`. */
export function changeTask(
  options: Context & NewEvent & { task: Task; author: Author; patch?: (at: string) => TaskPatch },
): Task {
  const { db, task } = options;
  const now = laterThan({ previous: task.updatedAt, now: options.now });
  const patch = withoutUndefined(options.patch?.(now) ?? {});
  db.update(tasks)
    .set({ ...patch, updatedAt: now })
    .where(eq(tasks.id, task.id))
    .run();
  recordEvent({ ...options, now, taskId: task.id, changes: diff({ before: task, after: patch }) });
  return taskReader(options)({ ...task, ...patch, updatedAt: now });
}
