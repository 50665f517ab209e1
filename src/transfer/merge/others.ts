import { diff } from "../../commands/events/record";
import { unique } from "../../lib/collections";
import type { Kind, Row } from "../bundle";
import type { History } from "./history";
import { type Conflict, differs, HANDOFF_GROUPS, inOrder, reconcile, valuesSetBy } from "./reconcile";

/** How each other kind of record merges. It returns the row to store, or `twin` itself if that stands. */
export type Merger<K extends Kind> = (row: Row<K>, twin: Row<K> | undefined, history: History) => Row<K>;

export const mergeMessage: Merger<"messages"> = (message, twin, history) => {
  const { id: messageId, taskId, createdAt: at } = message;
  const explained = history.mentions("messageId", messageId);
  if (!twin) {
    if (!explained)
      history.explain(message.uid, {
        kind: "messaged",
        at,
        by: message.by,
        messageId,
        taskId,
        text: message.body,
      });
    return message;
  }
  history.report("messages", twin, twin.createdAt, rewordings("body", twin.body, message.body));
  const resolvedAt = resolvedAtOfBoth(twin, message, history);
  const readBy = unique([...twin.readBy, ...message.readBy]).sort();
  const merged = {
    ...twin,
    resolvedAt,
    readBy,
    announcedTo: unique([...twin.announcedTo, ...message.announcedTo]).sort(),
  };
  const changes = diff({ before: twin, after: { readBy, resolvedAt } });
  if (!explained && Object.keys(changes).length > 0) {
    history.explain(`${twin.uid} ${readBy} ${resolvedAt}`, {
      kind: "imported",
      at: resolvedAt ?? at,
      messageId,
      changes,
    });
  }
  return Bun.deepEquals(merged, twin) ? twin : merged;
};

export const mergeHandoff: Merger<"handoffs"> = (handoff, twin, history) => {
  const { id: handoffId, createdAt: at, by } = handoff;
  if (!twin) {
    if (!history.mentions("handoffId", handoffId))
      history.explain(handoff.uid, { kind: "handoff-saved", at, by, handoffId });
    return { ...handoff, cursor: history.cursorFor(handoff) };
  }
  const [deletedAt = null] = [twin.deletedAt, handoff.deletedAt].filter(Boolean).sort();
  const [, updatedAt = twin.updatedAt] =
    "undated" in handoff && handoff.undated ? [] : [twin.updatedAt, handoff.updatedAt].sort();
  const { record, conflicts } =
    deletedAt || !differs(HANDOFF_GROUPS, twin, handoff)
      ? { record: twin, conflicts: [] }
      : reconcile(
          HANDOFF_GROUPS,
          { record: twin, history: history.local("handoffId", handoffId) },
          { record: handoff, history: history.incoming("handoffId", handoffId) },
        );
  history.report("handoffs", twin, updatedAt, conflicts);
  const merged = { ...record, updatedAt, deletedAt };
  return Bun.deepEquals(merged, twin) ? twin : merged;
};

export const mergeDecision: Merger<"decisions"> = (decision, twin, history) => {
  const { id: decisionId, createdAt: at, by, taskId, text } = decision;
  if (!twin && !history.mentions("decisionId", decisionId))
    history.explain(decision.uid, { kind: "decided", at, by, taskId, decisionId, text });
  if (twin) history.report("decisions", twin, twin.createdAt, rewordings("text", twin.text, text));
  return twin ?? decision;
};

export const mergeCommit: Merger<"commits"> = (commit, twin, history) => {
  const { taskId, authoredAt: at, subject: text } = commit;
  if (!twin && !history.mentions("taskId", taskId))
    history.explain(commit.uid, { kind: "committed", at, taskId, text });
  return twin ?? commit;
};

/** The first to resolve it counts, unless it has been reopened. Then the latest change does. */
function resolvedAtOfBoth(twin: Row<"messages">, message: Row<"messages">, history: History): string | null {
  if (twin.resolvedAt === message.resolvedAt) return twin.resolvedAt;
  const events = inOrder([...history.local("messageId", twin.id), ...history.incoming("messageId", twin.id)]);
  if (!events.some(({ kind }) => kind === "unresolved"))
    return [twin.resolvedAt, message.resolvedAt].filter(Boolean).sort()[0] ?? null;
  return events.map(valuesSetBy).findLast((values) => "resolvedAt" in values)?.resolvedAt as string | null;
}

/** No command edits what was said, so a text that differs was edited in the file, and the queue's stands. */
function rewordings(field: string, local: string, incoming: string): Conflict[] {
  return local === incoming ? [] : [{ field, kept: "local", local, incoming, reason: "undated" }];
}
