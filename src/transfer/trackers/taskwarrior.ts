import { choice, commaList, text } from "../../input/fields";
import { ignored, listOf, looseRecord, needed } from "../../input/schema";
import { time } from "../../input/time";
import { anyText } from "../../input/values";
import type { Priority } from "../../model";
import { type Deleted, farTime, type Issue, notBefore, type Tracker } from "./tracker";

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
  due: farTime,
  wait: farTime,
  scheduled: farTime,
  id: ignored,
  urgency: ignored,
};

export const taskwarrior: Tracker<typeof SHAPE> = {
  name: "Taskwarrior",
  shape: SHAPE,
  toIssue(task, skip): Issue | Deleted | null {
    const key = needed(task.uuid, "uuid", HINT);
    if (task.status === "deleted") return { deleted: key, updatedAt: task.modified ?? task.end };
    if (task.status === "recurring") {
      skip("task", "it is only the template of a recurring task");
      return null;
    }
    const done = task.status === "completed";
    // Since 2.6 a waiting task is exported as pending, with a wait date in the future.
    const waiting =
      notBefore("It waits until", task.wait) ?? (task.status === "waiting" ? "It is waiting" : undefined);
    return {
      key,
      title: needed(task.description, "description", HINT),
      status: done ? "done" : task.start && !waiting ? "claimed" : "pending",
      heldBecause: waiting ?? notBefore("It is scheduled for", task.scheduled),
      priority: PRIORITIES.get(task.priority ?? ""),
      labels: task.tags,
      texts: [
        task.project && `Project: ${task.project}`,
        task.due === undefined ? undefined : `Due: ${task.due ?? "some day"}`,
        task.wait ? `Wait until: ${task.wait}` : undefined,
        task.scheduled ? `Scheduled: ${task.scheduled}` : undefined,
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
