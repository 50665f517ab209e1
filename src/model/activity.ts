export const EVENT_KINDS = [
  "added",
  "updated",
  "claimed",
  "released",
  "blocked",
  "done",
  "reopened",
  "imported",
  "freed",
  "held",
  "messaged",
  "acked",
  "resolved",
  "commented",
  "planned",
  "committed",
  "decided",
  "handoff-saved",
  "handoff-edited",
  "handoff-deleted",
] as const;

export type EventKind = (typeof EVENT_KINDS)[number];
export type Changes = Record<string, { from: unknown; to: unknown }>;

/** One entry of the history. Its `id` is the cursor just after it. */
export interface Activity {
  id: number;
  uid: string;
  at: string;
  kind: EventKind;
  by: string | null;
  intent: string | null;
  taskId: number | null;
  /** The task's present title. */
  title: string | null;
  messageId: number | null;
  handoffId: number | null;
  decisionId: number | null;
  /** What was said, such as a message's body. */
  text: string | null;
  changes: Changes;
}
