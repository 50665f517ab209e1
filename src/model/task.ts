import type { Status } from "./states";

export const PRIORITIES = ["low", "normal", "high", "urgent"] as const;

export type Priority = (typeof PRIORITIES)[number];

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

/** A task as it is stored. */
export type TaskRow = Omit<Task, "stale">;

/** What a task's `waitingFor` must be: only a done task satisfies a prerequisite. */
export function waitingForOf(
  after: readonly number[],
  statusOf: (id: number) => Status | undefined,
): number[] {
  return after.filter((id) => statusOf(id) !== "done");
}

/** Such as "#3, #4 +2". */
export function idList(ids: readonly number[], most = 10): string {
  const shown = ids.slice(0, most).map((id) => `#${id}`);
  return shown.join(", ") + (ids.length > most ? ` +${ids.length - most}` : "");
}
