import { keysOf, recordFrom, withoutUndefined } from "../lib/collections";
import { STATUSES } from "../model/states";
import type { Task } from "../model/task";
import type { Field } from "./fields";
import { optional } from "./fields";
import { recordId, recordUid, taskIds, wholePlan } from "./stored";
import { time } from "./time";
import type { Value } from "./types";
import { choice } from "./types";
import * as values from "./values";

interface TaskField<V> {
  /** What it holds, which decides how it is shown and whether its ids follow a merge. */
  holds: "key" | "line" | "prose" | "words" | "taskIds" | "plan" | "time" | "flag";
  /** Reads it from a file. Null for one that Pigeon works out, whatever a file says. */
  value: Value<V> | null;
  /** What it is until somebody sets it. Undefined where there must be a value. */
  blank: V | undefined;
  /** How `add` and `update` take it, and its label in the board's form. */
  edit: { input: Field; label: string } | null;
  /** In a merge it is won or lost by itself, or with the status. History records it too, unless it is a time. */
  merge: "alone" | "withStatus" | null;
  /** `search` looks in it. Among equally good passages it quotes the one with the lowest number. */
  search: number | null;
  /** `caption` stands before it where no heading does. A column with no `minWidth` is never cut. */
  column: { caption?: string; minWidth?: number } | null;
}

/** Every field of a task, and its part in input, output, snapshots, merging, history and search. */
export const TASK_FIELDS = {
  id: { holds: "key", value: recordId, blank: undefined, edit: null, merge: null, search: null, column: {} },
  uid: {
    holds: "key",
    value: recordUid,
    blank: undefined,
    edit: null,
    merge: null,
    search: null,
    column: { caption: "uid" },
  },
  status: {
    holds: "line",
    value: choice(STATUSES),
    blank: "pending",
    edit: null,
    merge: "withStatus",
    search: null,
    column: {},
  },
  claimedBy: {
    holds: "line",
    value: values.name,
    blank: null,
    edit: null,
    merge: "withStatus",
    search: null,
    column: { caption: "by", minWidth: 12 },
  },
  blockedBy: {
    holds: "line",
    value: values.line,
    blank: null,
    edit: null,
    merge: "withStatus",
    search: null,
    column: { caption: "blocked by", minWidth: 12 },
  },
  claimedAt: timeField("claimed", null, "withStatus"),
  blockedAt: timeField("blocked", null, "withStatus"),
  doneAt: timeField("done", null, "withStatus"),
  title: {
    holds: "line",
    value: values.title,
    blank: undefined,
    edit: { input: optional(values.title, "A new title"), label: "Title" },
    merge: "alone",
    search: 1,
    column: { minWidth: 34 },
  },
  url: {
    holds: "line",
    value: values.url,
    blank: null,
    edit: { input: optional(values.url, "A link; blank for none"), label: "URL" },
    merge: "alone",
    search: null,
    column: {},
  },
  note: {
    holds: "prose",
    value: values.note,
    blank: null,
    edit: { input: optional(values.note, "Context for whoever works on it; blank for none"), label: "Note" },
    merge: "alone",
    search: 3,
    column: { minWidth: 16 },
  },
  priority: {
    holds: "line",
    value: values.priority,
    blank: "normal",
    edit: { input: optional(values.priority, "low, normal, high or urgent"), label: "Priority" },
    merge: "alone",
    search: null,
    column: { caption: "priority" },
  },
  labels: {
    holds: "words",
    value: values.labels,
    blank: [],
    edit: {
      input: optional(values.labels, "Comma-separated labels; blank for none"),
      label: "Labels, comma-separated",
    },
    merge: "alone",
    search: 2,
    column: { caption: "labels", minWidth: 12 },
  },
  after: {
    holds: "taskIds",
    value: taskIds,
    blank: [],
    edit: {
      input: optional(values.prerequisites, "Tasks that must be done first; blank for none"),
      label: "After tasks, such as 3, 4",
    },
    merge: "alone",
    search: null,
    column: { caption: "after" },
  },
  plan: { holds: "plan", value: wholePlan, blank: null, edit: null, merge: "alone", search: 4, column: null },
  waitingFor: {
    holds: "taskIds",
    value: null,
    blank: [],
    edit: null,
    merge: null,
    search: null,
    column: null,
  },
  stale: {
    holds: "flag",
    value: null,
    blank: undefined,
    edit: null,
    merge: null,
    search: null,
    column: null,
  },
  createdAt: timeField("created", undefined, null),
  updatedAt: timeField("updated", undefined, null),
} satisfies { [Key in keyof Task]: TaskField<Task[Key]> };

type Table = typeof TASK_FIELDS;

/** The fields that have a part in `Use`. */
type With<Use extends keyof TaskField<unknown>> = {
  [Key in keyof Table]: Table[Key][Use] extends null | undefined ? never : Key;
}[keyof Table];

export type Column = With<"column">;
export type Editable = With<"edit">;
export type Merged = With<"merge">;

export const EDITABLE = fieldsWith("edit");
export const EDIT_INPUTS = recordFrom(EDITABLE, (key) => TASK_FIELDS[key].edit.input) as {
  [Key in Editable]: Table[Key]["edit"]["input"];
};

/** What a new task starts from. */
export const BLANK_TASK = withoutUndefined(
  recordFrom(keysOf(TASK_FIELDS), (key) => TASK_FIELDS[key].blank),
) as Pick<Task, { [Key in keyof Table]: Table[Key]["blank"] extends undefined ? never : Key }[keyof Table]>;

export function fieldsWith<Use extends "value" | "edit" | "merge" | "search" | "column">(
  use: Use,
): With<Use>[] {
  return keysOf(TASK_FIELDS).filter((key) => TASK_FIELDS[key][use] !== null) as With<Use>[];
}

/** Undefined for a key that is no task's, such as a message's in the history. */
export function holdsOf(key: string): TaskField<unknown>["holds"] | undefined {
  return Object.hasOwn(TASK_FIELDS, key) ? TASK_FIELDS[key as keyof Task].holds : undefined;
}

export function columnOf(column: Column): NonNullable<TaskField<unknown>["column"]> {
  return TASK_FIELDS[column].column;
}

function timeField<Blank, const Merge>(
  caption: string,
  blank: Blank,
  merge: Merge,
): {
  holds: "time";
  value: typeof time;
  blank: Blank;
  edit: null;
  merge: Merge;
  search: null;
  column: { caption: string };
} {
  return { holds: "time", value: time, blank, edit: null, merge, search: null, column: { caption } };
}
