/** The wording of history entries, shared by the terminal and the board. */

import type { Activity } from "../db/schema/events";
import { BLANK_TASK, holdsOf, isPlaceOfClaim } from "../input/task-fields";
import { isRecord } from "../lib/collections";
import {
  type Changes,
  type EventKind,
  idList,
  PLAN_LISTS,
  type Plan,
  planItems,
  statesAll,
  type Task,
} from "../model";

const VERBS: Partial<Record<EventKind, string>> = {
  done: "finished",
  "sent-back": "sent back",
  restored: "replaced the whole queue",
  messaged: "posted",
  acked: "read",
  unresolved: "reopened",
  "handoff-saved": "saved",
  "handoff-edited": "edited",
  "handoff-deleted": "deleted",
};

/** What stands between the verb and its task. */
const PREPOSITIONS: Partial<Record<EventKind, string>> = {
  commented: " on",
  committed: " to",
  decided: " on",
};

export function verbOf(kind: EventKind): string {
  return (VERBS[kind] ?? kind) + (PREPOSITIONS[kind] ?? "");
}

/** Such as "claimed #8 Fix the build". */
export function describeActivity(entry: Activity): string {
  const { kind, taskId, title, messageId, handoffId, decisionId } = entry;
  const task = taskId === null ? "" : ` #${taskId} ${title}`;
  if (messageId !== null) return `${verbOf(kind)} message #${messageId}${task && ` on${task}`}`;
  if (task) return verbOf(kind) + task;
  if (handoffId !== null) return `${verbOf(kind)} handoff ${handoffId}`;
  return decisionId === null ? verbOf(kind) : `recorded decision ${decisionId}`;
}

/** The same, where the task is already known. */
export function describeTaskActivity({ kind, decisionId }: Activity): string {
  return decisionId === null ? (VERBS[kind] ?? kind) : `recorded decision ${decisionId}`;
}

/** What has been said since the task's latest question or report. */
export function latestComments(history: readonly Activity[]): Activity[] {
  const stated = history.findLastIndex(({ changes }) => changes.status ?? changes.note);
  return history.slice(stated + 1).filter(({ kind }) => kind === "commented");
}

/** Stands in the history for a long value that the task still has. */
const CURRENT = "as it is now";

/** A task's history, to go beneath the task: without what that already shows. */
export function withoutRepeats(history: readonly Activity[], task: Task): Activity[] {
  const later = new Set<string>();
  const entries = history.toReversed().map((entry) => {
    const isFirst = statesAll(entry.kind);
    const changes: Changes = {};
    for (const [field, change] of Object.entries(entry.changes)) {
      const isLong =
        holdsOf(field) === "prose" ||
        (field === "plan" && tickLines(change.from as Plan | null, change.to as Plan | null).length === 0);
      const isCurrent =
        !later.has(field) && textOf(field, change.to) === textOf(field, task[field as keyof Task]);
      // A later change to a short value says what it was before.
      const isSaid = isFirst && (isCurrent || (later.has(field) && !isLong));
      if (!isSaid)
        changes[field] = isLong ? { from: null, to: isCurrent && change.to ? CURRENT : change.to } : change;
      if (isLong || field !== "plan") later.add(field);
    }
    return { ...entry, changes };
  });
  return entries.reverse();
}

/** What the verb does not already say. `show` may shorten a value. */
export function changeLines(entry: Activity, show: (text: string) => string): string[] {
  return Object.entries(entry.changes).flatMap(([field, change]) => {
    const [from, to] = [textOf(field, change.from), textOf(field, change.to)];
    if (field === "waitingFor")
      return entry.kind === "updated" ? [] : [to ? `waits for ${to}` : `no longer waits for ${from}`];
    if (field === "childrenOpen")
      return [change.to === 0 ? "its children are closed" : "it has an open child"];
    const ticks = field === "plan" ? tickLines(change.from as Plan | null, change.to as Plan | null) : [];
    if (ticks.length > 0) return ticks.map(show);
    if (field === "status" || isPlaceOfClaim(field) || (field === "blockedBy" && !to)) return [];
    if (field === "claimedBy") return !to && from !== entry.by ? [`was ${from}'s claim`] : [];
    if (field === "priority" && entry.kind === "added" && to === BLANK_TASK.priority) return [];
    if (!to) return [`${field} cleared`];
    const before = !from || holdsOf(field) === "prose" || holdsOf(field) === "plan" ? "" : `${show(from)} → `;
    return [`${field}: ${before}${show(to)}`];
  });
}

/** Empty unless the plan's texts stayed as they were. */
function tickLines(before: Plan | null, after: Plan | null): string[] {
  if (textOf("plan", before) !== textOf("plan", after)) return [];
  return PLAN_LISTS.flatMap((list) => {
    const earlier = planItems(before, list);
    return planItems(after, list).flatMap(({ text, done }, index) =>
      done === earlier[index]?.done ? [] : `${done ? "ticked" : "unticked"}: ${text}`,
    );
  });
}

function textOf(field: string, value: unknown): string {
  if (holdsOf(field) === "taskIds") return idList((value ?? []) as number[]);
  if (holdsOf(field) === "taskId" && value) return `#${value}`;
  if (holdsOf(field) !== "plan" || !isRecord(value)) return String(value ?? "");
  const { steps, acceptance } = value as unknown as Plan;
  return [...steps, ...acceptance.map((criterion) => `done when: ${criterion}`)].join("; ");
}
