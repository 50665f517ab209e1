import { briefMe } from "./brief";
import { addTasks, releaseStale } from "./bulk";
import { listChanges, markAnnounced } from "./changes";
import { claimTask, undoClaim } from "./claims";
import { linkCommits, oldestTaskTime } from "./commits";
import { addDecision, listDecisions } from "./decisions";
import { deleteHandoff, editHandoff, listHandoffs, loadHandoff, storeHandoff } from "./handoffs";
import { listActivity, showTask } from "./history";
import { initQueue, projectRules } from "./init";
import { listLabels } from "./labels";
import { ackMessage, addMessage, listMessages, replyToMessage, resolveMessage } from "./messages";
import { moveTask } from "./move-to";
import { blockTask, finishTask, releaseTask, reopenTask } from "./moves";
import { addComment, planCard } from "./notes";
import type { Operation } from "./operation";
import { listTasks, queueStatus } from "./overview";
import { search } from "./search";
import { addTask, updateTask } from "./tasks";

/** Every operation, by category. The server's routes and the MCP catalog come from here. */
export const CATEGORIES = {
  tasks: [addTask, addTasks, updateTask, moveTask, claimTask, releaseStale, addComment, planCard],
  discovery: [queueStatus, listTasks, showTask, listActivity, search, listLabels],
  messages: [addMessage, replyToMessage, listMessages, ackMessage, resolveMessage],
  session: [briefMe, loadHandoff, listHandoffs, editHandoff, deleteHandoff],
  decisions: [addDecision, listDecisions],
  /** Parts of `moveTask` and of the routines, which the catalog need not list again. */
  internal: [
    ...[releaseTask, blockTask, finishTask, reopenTask],
    ...[
      initQueue,
      projectRules,
      undoClaim,
      listChanges,
      markAnnounced,
      storeHandoff,
      linkCommits,
      oldestTaskTime,
    ],
  ],
};

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  Object.values(CATEGORIES)
    .flat()
    .map((operation) => [operation.name, operation]),
);
