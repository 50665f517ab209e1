import { keysOf, recordFrom, withoutUndefined } from "../lib/collections";
import { type Plan, STATUSES, type Task } from "../model";
import { choice, type Field, optional, type Value } from "./fields";
import { projectPaths } from "./paths";
import { time } from "./time";
import * as values from "./values";

// biome-ignore format: a table reads best with one row on each line
type Holds<V> =
  V extends string ? "key" | "line" | "prose" | "time"
  : V extends number ? "key" | "taskId" | "count"
  : V extends string[] ? "words"
  : V extends number[] ? "taskIds"
  : V extends Plan ? "plan"
  : "flag";

interface TaskField<V> {
  /** What it holds, which decides how it is shown and whether its ids follow a merge. */
  holds: Holds<NonNullable<V>>;
  /** Reads it from a file. Null for one that Pigeon works out, whatever a file says. */
  value: Value<V> | null;
  /** What it is until somebody sets it. Undefined where there must be a value. */
  blank: V | undefined;
  /** Its help in `add` and `update`, its label in the board's form, and how they read it if not as a file does. */
  edit: { about: string; label: string; blank?: string; flag?: string; value?: Value } | null;
  /** In a merge it is won or lost by itself, or with the status. History records it too, unless it is a time. Paths are merged as a set. */
  merge: "alone" | "withStatus" | null;
  /** `search` looks in it. Among equally good passages it quotes the one with the lowest number. */
  search: number | null;
  /** `caption` stands before it where no heading does. A column with no `minWidth` is never cut. */
  column: { caption?: string; minWidth?: number } | null;
}

const NOT_TYPED = { edit: null, search: null };
const KEY = { ...NOT_TYPED, holds: "key", blank: undefined, merge: null } as const;
const STATE = { ...NOT_TYPED, holds: "line", blank: null, merge: "withStatus" } as const;
const STATE_TIME = { ...STATE, holds: "time", value: time } as const;
const OWN_TIME = { ...KEY, holds: "time", value: time } as const;
const WORKED_OUT = { ...NOT_TYPED, value: null, merge: null, column: null };

/** Every field of a task, and its part in input, output, snapshots, merging, history and search. */
// biome-ignore format: a table reads best with one row on each line
export const TASK_FIELDS = {
  id:           { ...KEY, value: values.recordId, column: {} },
  uid:          { ...KEY, value: values.recordUid, column: { caption: "uid" } },
  status:       { ...STATE, value: choice(STATUSES), blank: "pending", column: {} },
  claimedBy:    { ...STATE, value: values.name, column: { caption: "by", minWidth: 12 } },
  session:      { ...STATE, value: values.line, column: null },
  worktree:     { ...STATE, value: values.path, column: { caption: "in", minWidth: 12 } },
  branch:       { ...STATE, value: values.path, column: { caption: "on branch", minWidth: 12 } },
  blockedBy:    { ...STATE, value: values.line, column: { caption: "blocked by", minWidth: 12 } },
  claimedAt:    { ...STATE_TIME, column: { caption: "claimed" } },
  blockedAt:    { ...STATE_TIME, column: { caption: "blocked" } },
  submittedAt:  { ...STATE_TIME, column: { caption: "submitted" } },
  doneAt:       { ...STATE_TIME, column: { caption: "done" } },
  cancelledAt:  { ...STATE_TIME, column: { caption: "cancelled" } },
  duplicateOf:  { ...STATE, holds: "taskId", value: values.taskNumber, column: { caption: "duplicate of" } },
  title:        { holds: "line", value: values.title, blank: undefined, merge: "alone", search: 1, column: { minWidth: 34 },
                  edit: { label: "Title", about: "A new title" } },
  url:          { holds: "line", value: values.url, blank: null, merge: "alone", search: null, column: {},
                  edit: { label: "URL", about: "A link", blank: "none" } },
  description:  { holds: "prose", value: values.note, blank: null, merge: "alone", search: 3, column: { minWidth: 16 },
                  edit: { label: "Description", about: "What the task is", blank: "none" } },
  note:         { holds: "prose", value: values.note, blank: null, merge: "alone", search: 4, column: { minWidth: 16 },
                  edit: { label: "Note", about: "How the work stands", blank: "none" } },
  priority:     { holds: "line", value: values.priority, blank: "normal", merge: "alone", search: null, column: { caption: "priority" },
                  edit: { label: "Priority", about: "low, normal, high or urgent" } },
  labels:       { holds: "words", value: values.labels, blank: [], merge: "alone", search: 2, column: { caption: "labels", minWidth: 12 },
                  edit: { label: "Labels, comma-separated", about: "Comma-separated labels", blank: "none" } },
  paths:        { holds: "words", value: projectPaths, blank: [], merge: null, search: null, column: { caption: "paths", minWidth: 16 },
                  edit: { label: "Paths, comma-separated", about: "Files, folders or globs that it works in", blank: "none" } },
  after:        { holds: "taskIds", value: values.taskIds, blank: [], merge: "alone", search: null, column: { caption: "after" },
                  edit: { label: "After tasks, such as 3, 4", about: "Tasks that must be done first", blank: "none", value: values.prerequisites } },
  parent:       { holds: "taskId", value: values.taskNumber, blank: null, merge: "alone", search: null, column: { caption: "part of" },
                  edit: { label: "Parent task", about: "The task that it is part of", blank: "none", value: values.clearableRef } },
  assignee:     { holds: "line", value: values.assignee, blank: null, merge: "alone", search: null, column: { caption: "for", minWidth: 12 },
                  edit: { label: "For", about: "Who it is meant for", blank: "anybody", flag: "for" } },
  plan:         { holds: "plan", value: values.plan, blank: null, merge: "alone", search: 5, column: null, edit: null },
  waitingFor:   { ...WORKED_OUT, holds: "taskIds", blank: [] },
  childrenOpen: { ...WORKED_OUT, holds: "count", blank: 0 },
  childrenDone: { ...WORKED_OUT, holds: "count", blank: 0 },
  canGoOn:      { ...WORKED_OUT, holds: "flag", blank: undefined },
  gone:         { ...WORKED_OUT, holds: "flag", blank: undefined },
  stale:        { ...WORKED_OUT, holds: "flag", blank: undefined },
  createdAt:    { ...OWN_TIME, column: { caption: "created" } },
  updatedAt:    { ...OWN_TIME, column: { caption: "updated" } },
} satisfies { [Key in keyof Task]: TaskField<Task[Key]> };

type Table = typeof TASK_FIELDS;

/** The fields that have a part in `Use`. */
type With<Use extends keyof TaskField<unknown>> = {
  [Key in keyof Table]: Table[Key][Use] extends null | undefined ? never : Key;
}[keyof Table];

export type Holding<Kind> = {
  [Key in keyof Table]: Table[Key]["holds"] extends Kind ? Key : never;
}[keyof Table];
export type Column = With<"column">;
export type Editable = With<"edit">;
export type Merged = With<"merge">;

export const EDITABLE = fieldsWith("edit");
export const EDIT_INPUTS = recordFrom(EDITABLE, (key) => {
  const { value, about, flag, blank }: Partial<Field> = {
    value: TASK_FIELDS[key].value,
    ...TASK_FIELDS[key].edit,
  };
  return optional(value as Value, about as string, { flag, blank });
}) as {
  [Key in Editable]: Field<
    Table[Key]["edit"] extends { value: Value } ? Table[Key]["edit"]["value"] : Table[Key]["value"],
    false
  >;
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
export function holdsOf(key: string): Table[keyof Table]["holds"] | undefined {
  return Object.hasOwn(TASK_FIELDS, key) ? TASK_FIELDS[key as keyof Task].holds : undefined;
}

/** Whether a field holds the ids of other tasks, which mean nothing in another queue. */
export function refersToTasks(key: string): boolean {
  return holdsOf(key) === "taskId" || holdsOf(key) === "taskIds";
}

export function columnOf(column: Column): NonNullable<TaskField<unknown>["column"]> {
  return TASK_FIELDS[column].column;
}

/** These follow the owner, so they are no news beside a change of owner. */
export function isPlaceOfClaim(key: string): boolean {
  return key === "session" || key === "worktree" || key === "branch";
}
