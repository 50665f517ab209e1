import { choice, commaList, text } from "../../input/fields";
import { ignored, listOf, looseRecord, needed } from "../../input/schema";
import { time } from "../../input/time";
import { anyText } from "../../input/values";
import type { Priority } from "../../model";
import type { Issue, Tracker } from "./tracker";

const HINT = "Expected the output of `task export`.";
const PRIORITIES = new Map<string, Priority>([
  ["H", "high"],
  ["L", "low"],
]);

const uuid = text("text", (word) => word.trim().toLowerCase());
const SHAPE = {
  uuid,
  description: anyText,
  status: choice(["pending", "waiting", "completed", "deleted", "recurring"]),
  priority: text("text", (word) => word.trim().toUpperCase()),
  project: anyText,
  tags: listOf(anyText),
  // An array since Taskwarrior 2.6, and comma-separated before.
  depends: commaList("uuids", (items) => items.map(uuid.read)),
  annotations: listOf(looseRecord({ optional: { entry: time, description: anyText } })),
  entry: time,
  modified: time,
  start: time,
  end: time,
  due: time,
  wait: time,
  id: ignored,
  urgency: ignored,
};

export const taskwarrior: Tracker<typeof SHAPE> = {
  name: "Taskwarrior",
  shape: SHAPE,
  toIssue(task, skip): Issue | null {
    const key = needed(task.uuid, "uuid", HINT);
    if (task.status === "deleted" || task.status === "recurring") {
      skip(
        "task",
        task.status === "deleted" ? "it was deleted" : "it is only the template of a recurring task",
      );
      return null;
    }
    const done = task.status === "completed";
    // Since 2.6 a waiting task is exported as pending, with a wait date in the future.
    const waiting = task.status === "waiting" || Date.parse(task.wait ?? "") > Date.now();
    return {
      key,
      title: needed(task.description, "description", HINT),
      status: done ? "done" : waiting ? "blocked" : task.start ? "claimed" : "pending",
      priority: PRIORITIES.get(task.priority ?? ""),
      labels: task.tags,
      texts: [
        task.project && `Project: ${task.project}`,
        task.due && `Due: ${task.due}`,
        task.wait && `Wait until: ${task.wait}`,
      ],
      createdAt: task.entry,
      updatedAt: task.modified,
      claimedAt: task.start,
      doneAt: done ? task.end : undefined,
      comments: (task.annotations ?? []).map(({ entry, description }) => ({ at: entry, text: description })),
      after: task.depends ?? [],
    };
  },
};
