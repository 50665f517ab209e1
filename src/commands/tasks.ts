import { insertRow } from "../db/rows";
import { tasks } from "../db/schema/tasks";
import { newUid } from "../db/uid";
import { invalid } from "../errors";
import { optional, type Parsed, required } from "../input/fields";
import * as values from "../input/values";
import type { Task } from "../model";
import { type Context, defineOperation } from "./operation";
import { refuseCycle, resolvePrerequisites, storeLinks } from "./prerequisites";
import { changeTask, diff, recordEvent } from "./record";
import { findTask, taskId, taskReader } from "./task-rows";

export const taskDetails = {
  url: optional(values.url, "A link; blank for none"),
  note: optional(values.note, "Context for whoever works on it; blank for none"),
  priority: optional(values.priority, "low, normal, high or urgent"),
  labels: optional(values.labels, "Comma-separated labels; blank for none"),
  after: optional(values.prerequisites, "Tasks that must be done first; blank for none"),
  by: values.by,
  intent: values.intent,
};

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
  input: { id: taskId, title: optional(values.title, "A new title"), ...taskDetails },
  run({ input, ...context }): { task: Task } {
    const { id, by, intent, after: refs, ...plain } = input;
    if (Object.keys(plain).length === 0 && !refs) {
      throw invalid(
        "Nothing to update.",
        "Give at least one of --title, --url, --note, --priority, --labels, --after.",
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
  const { title, url, note, priority = "normal", labels = [], after: refs = [] } = input;
  const order = resolvePrerequisites({ db, now, project, refs });
  const fields = { status: done ? "done" : "pending", priority, title, url, note } as const;
  const times = { createdAt: now, updatedAt: now, doneAt: done ? now : null };
  const task = taskReader(options)(
    insertRow(db, tasks, { uid: newUid(), ...fields, labels: labels.join(), ...order, ...times }),
  );
  if (refs.length > 0) storeLinks({ db, id: task.id, after: task.after });
  const changes = diff({
    before: { labels: [], after: [] },
    after: { ...fields, labels, after: task.after },
  });
  recordEvent({ db, now, project, kind: "added", author: input, taskId: task.id, changes });
  return task;
}
