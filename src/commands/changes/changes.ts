import { and, eq, gt, not } from "drizzle-orm";
import { among, type Db } from "../../db/queries";
import { type Activity, events } from "../../db/schema/events";
import { messages } from "../../db/schema/messages";
import { invalid } from "../../errors";
import { optional, required, toggle } from "../../input/fields";
import * as values from "../../input/values";
import { batchesOf, unique } from "../../lib/collections";
import { currentCursor, selectActivity } from "../events/activity";
import { findTaskRow } from "../find";
import { lists, matchingMessages } from "../messages/filters";
import { findMessageRow, selectMessages } from "../messages/rows";
import { defineOperation } from "../operation";
import { candidateIds } from "./candidates";
import { viewTest } from "./in-view";
import { type View, watchedFields } from "./view";

export interface ChangeList {
  changes: Activity[];
  /** Pass it as `since` to get what follows. */
  cursor: number;
  /** True when there are later events that this answer has not looked at. */
  behind: boolean;
  /** The messages among the changes that mention the caller and that no `wait` has reported. */
  unannounced: number[];
}

/** The most events given in one answer, and judged for one, so that a long backlog cannot stall a server. */
const PAGE = 500;
const MOST_JUDGED = 20_000;

export const since = optional(values.cursor, "Resume from the cursor that status, list or wait gave");

export const listChanges = defineOperation({
  name: "listChanges",
  summary: "List what has changed in a view since a cursor",
  writes: false,
  input: { ...watchedFields, since, everything: optional(toggle, "Every change, whatever the view") },
  run({ input, ...context }): ChangeList {
    const { db } = context;
    const latest = currentCursor({ db });
    const start = input.since ?? latest;
    if (start > latest) {
      throw invalid(
        `Cursor ${start} is ahead of this queue, which is at ${latest}.`,
        "Take a new one from `pigeon status`.",
      );
    }
    const taskId = input.task === undefined ? undefined : findTaskRow({ db, id: input.task }).id;
    const inView = input.everything ? (): boolean => true : viewTest({ ...context, view: input, taskId });
    const page = selectActivity({ db, where: gt(events.id, start), limit: PAGE });
    let changes = page.filter(inView);
    let cursor = page.at(-1)?.id ?? latest;
    if (changes.length === 0 && cursor < latest) {
      const ids = candidateIds({ ...context, view: input, taskId, after: cursor });
      const judged = ids.slice(0, MOST_JUDGED);
      changes = batchesOf(judged, PAGE)
        .flatMap((some) => selectActivity({ db, where: among(events.id, some) }))
        .filter(inView)
        .take(PAGE)
        .toArray();
      cursor = changes[PAGE - 1]?.id ?? (ids.length > MOST_JUDGED ? (judged.at(-1) as number) : latest);
    }
    const mentions = unannouncedMentions({ db, view: input, taskId }).filter((entry) => entry.id <= cursor);
    const earlier = mentions.filter((entry) => !changes.some((change) => change.id === entry.id));
    return {
      changes: [...earlier, ...changes],
      cursor,
      behind: cursor < latest,
      unannounced: mentions.flatMap((entry) => entry.messageId ?? []),
    };
  },
});

/** Bookkeeping, not a change: it writes no event, or it would wake the waiters it is about. */
export const markAnnounced = defineOperation({
  name: "markAnnounced",
  summary: "Note that `wait` has reported these mentions",
  writes: true,
  input: { name: required(values.name, "Whose mentions"), ids: required(values.refs, "The messages") },
  run({ input, db }): object {
    for (const id of input.ids) {
      const row = findMessageRow({ db, id });
      const announcedTo = unique([...row.announcedTo, input.name]).sort();
      db.update(messages).set({ announcedTo }).where(eq(messages.id, row.id)).run();
    }
    return {};
  },
});

function unannouncedMentions(options: { db: Db; view: View; taskId?: number }): Activity[] {
  const { db, view, taskId } = options;
  if (view.by === undefined || view.hideMessages) return [];
  const where = and(
    matchingMessages({ by: view.by, mentioned: view.by, unread: true }),
    not(lists({ column: messages.announcedTo, name: view.by })),
    taskId === undefined ? undefined : eq(messages.taskId, taskId),
  );
  const ids = selectMessages({ db, where, limit: PAGE }).map((row) => row.id);
  if (ids.length === 0) return [];
  return selectActivity({ db, where: and(among(events.messageId, ids), eq(events.kind, "messaged")) });
}
