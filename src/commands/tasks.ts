import { insertRow } from "../db/rows";
import { tasks } from "../db/schema/tasks";
import { newUid } from "../db/uid";
import { invalid } from "../errors";
import { optional, required } from "../input/fields";
import * as values from "../input/values";
import type { Task } from "../model";
import { defineOperation } from "./operation";
import { changeTask, diff, recordEvent } from "./record";
import { findTask, taskId, toTask } from "./task-rows";

const details = {
  url: optional(values.url, "A link; blank for none"),
  note: optional(values.note, "Context for whoever works on it; blank for none"),
  priority: optional(values.priority, "low, normal, high or urgent"),
  labels: optional(values.labels, "Comma-separated labels; blank for none"),
  by: values.by,
  intent: values.intent,
};

export const addTask = defineOperation({
  name: "addTask",
  summary: "Add a pending task",
  writes: true,
  policy: "add",
  input: { title: required(values.title, "What needs doing"), ...details },
  run({ input, ...context }): { task: Task } {
    const { db, now } = context;
    const { title, url, note, priority = "normal", labels = [] } = input;
    const fields = { status: "pending", priority, title, url, note } as const;
    const row = { ...fields, uid: newUid(), labels: labels.join(","), createdAt: now, updatedAt: now };
    const task = toTask(insertRow(db, tasks, row));
    const changes = diff({ before: {}, after: { ...fields, labels: input.labels } });
    recordEvent({ ...context, kind: "added", author: input, taskId: task.id, changes });
    return { task };
  },
});

export const updateTask = defineOperation({
  name: "updateTask",
  summary: "Edit a task's title, URL, note, priority or labels",
  writes: true,
  policy: "update",
  input: { id: taskId, title: optional(values.title, "A new title"), ...details },
  run({ input, ...context }): { task: Task } {
    const { id, by, intent, ...edits } = input;
    if (Object.keys(edits).length === 0) {
      throw invalid(
        "Nothing to update.",
        "Give at least one of --title, --url, --note, --priority, --labels.",
      );
    }
    const task = findTask({ ...context, id });
    if (Object.keys(diff({ before: task, after: edits })).length === 0 && !intent) return { task };
    return { task: changeTask({ ...context, task, kind: "updated", author: input, patch: () => edits }) };
  },
});
