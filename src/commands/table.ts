import { listChanges, markAnnounced } from "./changes/changes";
import { linkCommits, oldestTaskTime } from "./commits/commits";
import { addDecision, listDecisions } from "./decisions/decisions";
import { listActivity } from "./events/log";
import { briefMe } from "./handoffs/brief";
import { deleteHandoff, editHandoff, listHandoffs, loadHandoff, storeHandoff } from "./handoffs/handoffs";
import { inbox } from "./inbox/inbox";
import { ackMessage, addMessage, listMessages, replyToMessage, resolveMessage } from "./messages/messages";
import type { Operation } from "./operation";
import { rebuildDerived } from "./queue/derived";
import { initQueue, projectRules, queueStatus } from "./queue/status";
import { search } from "./search/search";
import { addTasks, releaseStale } from "./tasks/bulk";
import { cancelTask } from "./tasks/cancel";
import { claimTask, undoClaim } from "./tasks/claims";
import { addComment } from "./tasks/comment";
import { addTask, updateTask } from "./tasks/edit";
import { listLabels } from "./tasks/labels";
import { listTasks } from "./tasks/list";
import { moveTask } from "./tasks/move-to";
import { blockTask, finishTask, releaseTask, reopenTask, submitTask } from "./tasks/moves";
import { planCard } from "./tasks/plan";
import { onSeveral } from "./tasks/several";
import { showTask } from "./tasks/show";

/** Every operation, by category. The server's routes and the MCP catalog come from here. */
export const CATEGORIES = {
  tasks: [
    addTask,
    addTasks,
    updateTask,
    moveTask,
    claimTask,
    releaseStale,
    addComment,
    planCard,
    onSeveral(updateTask),
    onSeveral(finishTask),
    onSeveral(cancelTask),
    onSeveral(releaseTask),
  ],
  discovery: [queueStatus, inbox, listTasks, showTask, onSeveral(showTask), listActivity, search, listLabels],
  messages: [addMessage, replyToMessage, listMessages, ackMessage, resolveMessage],
  session: [briefMe, loadHandoff, listHandoffs, editHandoff, deleteHandoff],
  decisions: [addDecision, listDecisions],
  /** Parts of `moveTask` and of the routines, which the catalog need not list again. */
  internal: [
    ...[
      releaseTask,
      blockTask,
      submitTask,
      finishTask,
      cancelTask,
      reopenTask,
      undoClaim,
      initQueue,
      projectRules,
    ],
    ...[listChanges, markAnnounced, storeHandoff, linkCommits, oldestTaskTime, rebuildDerived],
  ],
};

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  Object.values(CATEGORIES)
    .flat()
    .map((operation) => [operation.name, operation]),
);
