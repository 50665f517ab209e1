import type { Client } from "../commands/client";
import { listActivity } from "../commands/events/log";
import { listHandoffs } from "../commands/handoffs/handoffs";
import { listMessages } from "../commands/messages/messages";
import { type QueueStatus, queueStatus } from "../commands/queue/status";
import { search } from "../commands/search/search";
import { listTasks, taskFilters } from "../commands/tasks/list";
import { showTask } from "../commands/tasks/show";
import type { Activity } from "../db/schema/events";
import type { Handoff } from "../db/schema/handoffs";
import type { Message } from "../db/schema/messages";
import { PigeonError } from "../errors";
import { type Input, optional } from "../input/fields";
import { type Holding, holdsOf, TASK_FIELDS } from "../input/task-fields";
import { anyText } from "../input/values";
import { keysOf, subset } from "../lib/collections";
import { CLOSED_STATUSES, type Status, type Task } from "../model";
import { progressOf } from "../output/remarks";

/** A task less its long texts. */
export type Card = Omit<Task, Holding<"prose" | "plan">> & { progress: string[] };

export interface BoardState extends QueueStatus {
  /** The name that the board was started with. */
  by: string | null;
  place: string;
  /** Every active task, then the most recently closed ones. */
  cards: Card[];
  /** The cards whose notes or history match the text filter. */
  found: number[];
  messages: Message[];
  activity: Activity[];
  handoff: Handoff | null;
}

/** The page filters the active cards itself. These reach the finished ones, which are too many to send. */
export const boardFilters = {
  text: optional(anyText, "Search text"),
  label: optional(anyText, taskFilters.label.about),
  claimedBy: optional(anyText, taskFilters.claimedBy.about),
};

export type BoardFilters = Input<typeof boardFilters>;

const ON_CARD = keysOf(TASK_FIELDS).filter((key) => holdsOf(key) !== "prose" && holdsOf(key) !== "plan");
const FINISHED = 50;
const NEWEST = 50;

export async function loadBoard(
  client: Client,
  by: string | null,
  { text, ...filters }: BoardFilters,
): Promise<BoardState> {
  const latestIn = (status: Status): Promise<{ tasks: Task[] }> =>
    client.call(listTasks, { ...filters, status, order: "finished", limit: FINISHED }).catch(noneIfRefused);
  const [status, active, closed, found, { messages }, { events }, { handoffs }] = await Promise.all([
    client.call(queueStatus, {}),
    client.call(listTasks, {}),
    Promise.all(CLOSED_STATUSES.map(latestIn)),
    text ? find(client, text).catch(noneIfRefused) : { tasks: [] },
    client.call(listMessages, { limit: 4 * NEWEST }),
    client.call(listActivity, { limit: NEWEST }),
    client.call(listHandoffs, { limit: 1 }),
  ]);
  const tasks = new Map(
    [active, ...closed, found].flatMap((list) => list.tasks).map((task) => [task.id, task]),
  );
  return {
    ...status,
    by,
    place: client.place,
    cards: Array.from(tasks.values(), (task) => ({ ...subset(task, ON_CARD), progress: progressOf(task) })),
    found: found.tasks.map(({ id }) => id),
    messages,
    activity: events.reverse(),
    handoff: handoffs[0] ?? null,
  };
}

async function find(client: Client, text: string): Promise<{ tasks: Task[] }> {
  if (/^#\d+$/.test(text)) return { tasks: [(await client.call(showTask, { id: text, limit: 1 })).task] };
  return client.call(search, { text, limit: 4 * FINISHED });
}

/** A half-typed filter may be no valid name or id, and then simply matches nothing. */
function noneIfRefused(error: unknown): { tasks: Task[] } {
  if (error instanceof PigeonError && (error.code === "invalid_input" || error.code === "not_found"))
    return { tasks: [] };
  throw error;
}
