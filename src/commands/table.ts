import { listChanges, markAnnounced } from "./changes";
import { listActivity, showTask } from "./history";
import { initQueue } from "./init";
import { ackMessage, addMessage, listMessages, replyToMessage, resolveMessage } from "./messages";
import { blockTask, claimTask, finishTask, releaseTask, reopenTask } from "./moves";
import type { Operation } from "./operation";
import { listTasks, queueStatus } from "./overview";
import { addTask, updateTask } from "./tasks";

/** Every operation, by category. The server's routes come from here. */
export const CATEGORIES = {
  tasks: [addTask, updateTask, claimTask, releaseTask, blockTask, finishTask, reopenTask],
  discovery: [queueStatus, listTasks, showTask, listActivity],
  messages: [addMessage, replyToMessage, listMessages, ackMessage, resolveMessage],
  /** Steps of the routines, of no use alone. */
  internal: [initQueue, listChanges, markAnnounced],
};

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  Object.values(CATEGORIES)
    .flat()
    .map((operation) => [operation.name, operation]),
);
