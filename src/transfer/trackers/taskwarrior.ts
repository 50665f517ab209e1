import { quote } from "../../errors";
import { pick } from "../../input/types";
import type { Priority } from "../../model";
import { anyText, ignored, listOf, needed, recordOf, textAs, time } from "../readers";
import { type Issue, type IssueReader, NO_PLACE, type Tracker } from "./tracker";

const HINT = "Expected the output of `task export`.";
const PRIORITIES = new Map<string, Priority>([
  ["H", "high"],
  ["L", "low"],
]);

const uuid = textAs((text) => text.trim().toLowerCase());
const SHAPE = {
  uuid,
  description: anyText,
  status: textAs((text) => pick(["pending", "waiting", "completed", "deleted", "recurring"], text)),
  priority: textAs((text) => text.trim().toUpperCase()),
  project: anyText,
  tags: listOf(anyText),
  // An array since Taskwarrior 2.6, and comma-separated before.
  depends: (value: unknown): string[] => listOf(uuid)(value).flatMap((list) => list.split(",")),
  annotations: listOf(recordOf({ entry: time, description: anyText })),
  entry: time,
  modified: time,
  start: time,
  end: time,
  due: time,
  wait: time,
  id: ignored,
  urgency: ignored,
};

export const taskwarrior: Tracker = {
  name: "Taskwarrior",
  reader(skip): IssueReader {
    const read = recordOf(SHAPE, (key) => skip(`field ${quote(key)}`, NO_PLACE));
    return (record): Issue | null => {
      const task = read(record);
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
        comments: (task.annotations ?? []).map(({ entry, description }) => ({
          at: entry,
          text: description,
        })),
        after: task.depends ?? [],
      };
    };
  },
};
