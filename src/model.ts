/** The data that every surface shows. It imports nothing, so the browser can use it too. */

export const STATUSES = ["pending", "claimed", "blocked", "done"] as const;
export const ACTIVE_STATUSES = ["pending", "claimed", "blocked"] as const;
export const PRIORITIES = ["low", "normal", "high", "urgent"] as const;

export type Status = (typeof STATUSES)[number];
export type Priority = (typeof PRIORITIES)[number];
export type Counts = Record<Status, number>;

export interface Task {
  id: number;
  uid: string;
  status: Status;
  priority: Priority;
  title: string;
  url: string | null;
  claimedBy: string | null;
  blockedBy: string | null;
  labels: string[];
  note: string | null;
  /** The tasks that must be done first, and those among them that are not. */
  after: number[];
  waitingFor: number[];
  /** A claim that has been idle for longer than the project allows. */
  stale: boolean;
  plan: Plan | null;
  createdAt: string;
  updatedAt: string;
  claimedAt: string | null;
  blockedAt: string | null;
  doneAt: string | null;
}

export interface Plan {
  steps: string[];
  acceptance: string[];
}

export interface Handoff {
  id: number;
  uid: string;
  by: string | null;
  summary: string;
  workingOn: string[];
  findings: string[];
  nextSteps: string[];
  blockers: string[];
  /** The state of the queue that it describes. */
  cursor: number;
  createdAt: string;
  updatedAt: string;
}

export const HANDOFF_LISTS = [
  ["workingOn", "Working on"],
  ["findings", "Findings"],
  ["nextSteps", "Next steps"],
  ["blockers", "Blockers"],
] as const;

export interface Decision {
  id: number;
  uid: string;
  by: string | null;
  text: string;
  taskId: number | null;
  supersedes: number | null;
  supersededBy: number | null;
  createdAt: string;
}

export interface Commit {
  id: number;
  uid: string;
  taskId: number;
  hash: string;
  author: string;
  authoredAt: string;
  subject: string;
}

export interface Message {
  id: number;
  uid: string;
  body: string;
  by: string | null;
  mentions: string[];
  replyTo: number | null;
  readBy: string[];
  createdAt: string;
  resolvedAt: string | null;
}

export function isUnread(message: Message, reader: string | null): boolean {
  return reader !== null && message.by !== reader && !message.readBy.includes(reader);
}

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

/** Such as "#3, #4 +2". */
export function idList(ids: readonly number[], most = 10): string {
  const shown = ids.slice(0, most).map((id) => `#${id}`);
  return shown.join(", ") + (ids.length > most ? ` +${ids.length - most}` : "");
}
