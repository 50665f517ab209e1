import type { Fields, Input } from "../input/fields";
import { noteEdits, peekEdits } from "./agents/edits";
import { endSession, lastHeard, peekNews, startSession, takeNews } from "./agents/hooks";
import { listAgents } from "./agents/who";
import { listChanges, markAnnounced } from "./changes/changes";
import { listColumns } from "./changes/columns";
import { linkCommits, oldestTaskTime } from "./commits/commits";
import { addDecision, listDecisions } from "./decisions/decisions";
import { listActivity } from "./events/log";
import { briefMe } from "./handoffs/brief";
import { deleteHandoff, editHandoff, listHandoffs, loadHandoff, storeHandoff } from "./handoffs/handoffs";
import { inbox } from "./inbox/inbox";
import {
  ackMessage,
  addMessage,
  listMessages,
  reopenMessage,
  replyToMessage,
  resolveMessage,
} from "./messages/messages";
import type { Operation } from "./operation";
import { addTasks, previewTasks } from "./plans/add";
import { rebuildDerived } from "./queue/derived";
import { initQueue, projectRules, queueStatus } from "./queue/status";
import { search } from "./search/search";
import { cancelTask } from "./tasks/cancel";
import { claimTask } from "./tasks/claims";
import { addComment } from "./tasks/comment";
import { addTask, updateTask } from "./tasks/edit";
import { listLabels } from "./tasks/labels";
import { listTasks } from "./tasks/list";
import { moveTask } from "./tasks/move-to";
import { blockTask, finishTask, releaseTask, reopenTask, submitTask } from "./tasks/moves";
import { planCard } from "./tasks/plan";
import { releaseGone, releaseStale } from "./tasks/release-many";
import { onSeveral } from "./tasks/several";
import { showTask } from "./tasks/show";
import { undoClaim, undoMove } from "./tasks/undo";

/** Every operation, by category. The server's routes and the MCP catalog come from here. */
export const CATEGORIES = {
  tasks: [
    addTask,
    addTasks,
    previewTasks,
    updateTask,
    moveTask,
    claimTask,
    releaseStale,
    releaseGone,
    addComment,
    planCard,
    onSeveral(updateTask),
    onSeveral(finishTask),
    onSeveral(cancelTask),
    onSeveral(releaseTask),
  ],
  discovery: [
    queueStatus,
    inbox,
    listAgents,
    listTasks,
    showTask,
    onSeveral(showTask),
    listActivity,
    search,
    listLabels,
  ],
  messages: [addMessage, replyToMessage, listMessages, ackMessage, resolveMessage, reopenMessage],
  session: [briefMe, loadHandoff, listHandoffs, editHandoff],
  decisions: [addDecision, listDecisions],
  /** Parts of `moveTask`, the routines and the hooks. Also the one that erases text, which no MCP tool may do. */
  internal: [
    ...[
      releaseTask,
      blockTask,
      submitTask,
      finishTask,
      cancelTask,
      reopenTask,
      undoClaim,
      undoMove,
      listColumns,
      initQueue,
      projectRules,
    ],
    ...[listTasks, listActivity, listMessages].flatMap(
      ({ ids, part }) => [ids, part] as Operation<Fields, object, `${string}${"Ids" | "Part"}`>[],
    ),
    ...[listChanges, markAnnounced, storeHandoff, linkCommits, oldestTaskTime, rebuildDerived],
    ...[peekNews, takeNews, peekEdits, noteEdits, startSession, endSession, lastHeard, deleteHandoff],
  ],
};

type Operations = { [O in (typeof CATEGORIES)[keyof typeof CATEGORIES][number] as O["name"]]: O };

/** For code that runs in a browser, where an operation can be named but not imported. */
export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = Input<Operations[Name]["input"]>;
export type ResultOf<Name extends OperationName> = ReturnType<Operations[Name]["run"]>;

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  Object.values(CATEGORIES)
    .flat()
    .map((operation) => [operation.name, operation]),
);
