import { addTasks, releaseStale } from "./bulk";
import { listChanges, markAnnounced } from "./changes";
import { listActivity, showTask } from "./history";
import { initQueue } from "./init";
import { listLabels } from "./labels";
import { ackMessage, addMessage, listMessages, replyToMessage, resolveMessage } from "./messages";
import { blockTask, claimTask, finishTask, releaseTask, reopenTask } from "./moves";
import type { Operation } from "./operation";
import { listTasks, queueStatus } from "./overview";
import { search } from "./search";
import { addTask, updateTask } from "./tasks";

/** Every operation, by category. The server's routes come from here. */
export const CATEGORIES = {
  tasks: [
    addTask,
    addTasks,
    updateTask,
    claimTask,
    releaseTask,
    releaseStale,
    blockTask,
    finishTask,
    reopenTask,
  ],
  discovery: [queueStatus, listTasks, showTask, listActivity, search, listLabels],
  messages: [addMessage, replyToMessage, listMessages, ackMessage, resolveMessage],
  /** Steps of the routines, of no use alone. */
  internal: [initQueue, listChanges, markAnnounced],
};

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  Object.values(CATEGORIES)
    .flat()
    .map((operation) => [operation.name, operation]),
);
