import * as z from "zod/mini";
import type { SpooledFile } from "../../db/spool";
import { invalid, within } from "../../errors";
import { checklistOf } from "../../input/checklist";
import { plainKey } from "../../input/fields";
import { expected, ignored, listOf, looseRecord, needed, parse } from "../../input/schema";
import { time } from "../../input/time";
import { anyText } from "../../input/values";
import { isRecord } from "../../lib/collections";
import type { SkipList } from "../../lib/skip-list";
import type { Status } from "../../model";
import { parseJson } from "../json";
import type { Placed } from "./records";
import {
  headed,
  holdDescendants,
  type Issue,
  PRIORITY_WORDS,
  skipStatus,
  type Tracker,
  word,
} from "./tracker";

const HINT = "Expected Task Master's tasks.json.";
const UNTAGGED = "master";
const STATUSES = new Map<string, Status>([
  ["pending", "pending"],
  ["todo", "pending"],
  ["in_progress", "claimed"],
  ["review", "review"],
  ["done", "done"],
  ["completed", "done"],
  ["cancelled", "cancelled"],
  ["canceled", "cancelled"],
]);

/** Where `taskmasterRecords` found a task, since its own id is only unique beside its siblings. */
interface Position {
  project: string;
  tag: string | null;
  /** Such as "2" or "2.1". */
  path: string;
  parent?: string;
  /** Ids are moved and given out again, so a task is known by its title and those above it. */
  identity: string;
}

const SHAPE = {
  position: z.custom<Position>(),
  id: ignored,
  title: anyText,
  description: anyText,
  details: anyText,
  testStrategy: anyText,
  acceptanceCriteria: listOf(anyText),
  status: word,
  priority: word,
  dependencies: listOf(anyText),
  assignee: anyText,
  tags: listOf(anyText),
  createdAt: time,
  updatedAt: time,
  subtasks: ignored,
  parentId: ignored,
  parentTaskId: ignored,
};

const anyList = z.array(z.unknown(), expected("a list"));
const holder = looseRecord({ optional: { id: anyText, title: anyText, tasks: anyList, subtasks: anyList } });

/** Every task and subtask of every tag. `project` keeps apart two projects' files in one queue. */
export function taskmasterRecords(content: SpooledFile, project: string, skipped: SkipList): Placed[] {
  const file = parseJson(content.text());
  const tasksOf = (tag: unknown): unknown[] | undefined =>
    isRecord(tag) ? parse(holder, tag).tasks : undefined;
  const isUntagged =
    isRecord(file) &&
    Object.entries(file).some(([key, value]) => plainKey(key) === "tasks" && Array.isArray(value));
  const tags: [string | null, unknown][] = isUntagged
    ? [[null, file]]
    : Object.entries(isRecord(file) ? file : {});
  if (!tags.some(([, tag]) => tasksOf(tag))) throw invalid("it has no list of tasks.", HINT);
  const records: Placed[] = [];
  const visit = (tasks: unknown[], tag: string | null, parent?: string, above = ""): void => {
    const seen = new Map<string, number>();
    for (const [index, given] of tasks.entries()) {
      const value = typeof given === "string" ? { title: given } : given;
      const place = `${tag ?? "tasks"}, ${parent ? `subtask ${index + 1} of task ${parent}` : `record ${index + 1}`}`;
      const { id = String(index + 1), title = "", subtasks = [] } = within(place, () => parse(holder, value));
      const path = parent && !id.startsWith(`${parent}.`) ? `${parent}.${id.trim()}` : id.trim();
      const words = title.trim().toLowerCase();
      const repeat = seen.get(words) ?? 0;
      seen.set(words, repeat + 1);
      const identity = `${above}\n${repeat} ${words}`;
      records.push({
        place,
        value: { ...(value as object), position: { project, tag, path, parent, identity } },
      });
      visit(subtasks, tag, path, identity);
    }
  };
  for (const [name, tag] of tags) {
    const tasks = tasksOf(tag);
    if (tasks) visit(tasks, name);
    else skipped.add("section", "it has no list of tasks", name ?? "");
  }
  return records;
}

export const taskmaster: Tracker<typeof SHAPE> = {
  name: "Task Master",
  shape: SHAPE,
  toIssue(task, skip): Issue {
    const { project, tag, path, parent, identity } = task.position as Position;
    const { status = "pending" } = task;
    const keyOf = (id: string): string => `${project}${(tag ?? UNTAGGED).toLowerCase()} ${id}`;
    if (!STATUSES.has(status) && status !== "deferred" && status !== "blocked") skipStatus(skip, status);
    // A subtask's bare number names a sibling.
    const after = (task.dependencies ?? []).map((id) =>
      keyOf(parent && !id.includes(".") ? `${parent}.${id.trim()}` : id.trim()),
    );
    return {
      key: keyOf(identity),
      name: keyOf(path),
      title: needed(task.title, "title", HINT),
      status: STATUSES.get(status) ?? "pending",
      heldBecause: STATUSES.has(status) ? undefined : `It is ${status} in Task Master`,
      priority: task.priority === undefined ? undefined : (PRIORITY_WORDS.get(task.priority) ?? "normal"),
      assignees: task.assignee ? [task.assignee] : [],
      labels: [...(tag ? [tag] : []), ...(task.tags ?? [])],
      texts: [task.description, headed("Details", task.details), headed("Test strategy", task.testStrategy)],
      criteria: checklistOf(task.acceptanceCriteria?.join("\n") ?? ""),
      createdAt: task.createdAt,
      updatedAt: task.updatedAt,
      comments: [],
      parent: parent && keyOf(parent),
      after,
      waitsEvenIfAbsent: after,
    };
  },
  relate(issues): void {
    for (const issue of issues.values()) issue.priority ??= issues.get(issue.parent ?? "")?.priority;
    // It offers subtasks only of a task that is under way, or could be.
    holdDescendants(issues, ({ status = "pending", heldBecause }) =>
      heldBecause || !["pending", "claimed"].includes(status)
        ? `Its parent is ${heldBecause ? "held back" : status} in Task Master`
        : undefined,
    );
  },
};
