import { and, eq, isNull, ne, not, or, type SQL, sql } from "drizzle-orm";
import { countRows } from "../../db/queries";
import { type Message, messages } from "../../db/schema/messages";
import { isReady, tasks } from "../../db/schema/tasks";
import { optional } from "../../input/fields";
import * as values from "../../input/values";
import { shellWord } from "../../lib/shell-word";
import { isHeldUp, noticesOf, type Task } from "../../model";
import { neededName } from "../caller";
import { unreadMentions } from "../messages/filters";
import { selectMessages } from "../messages/rows";
import { type Actionable, defineOperation } from "../operation";
import { offset } from "../paging";
import { meantFor, selectTasks } from "../tasks/rows";
import { blockedFor } from "./blocked";

export interface Inbox {
  /** `command` accepts it, and `sendBack` returns it to its owner. */
  review: (Actionable<Task> & { sendBack: string })[];
  blocked: Actionable<Task>[];
  assigned: Actionable<Task>[];
  messages: Actionable<Message>[];
  /** True when `limit` cut one of the lists short. */
  more: boolean;
  /** Of all four lists, with no limit. A blocked task and the message that tells of it count as one. */
  total: number;
}

const USUAL_LIMIT = 20;

export const inbox = defineOperation({
  name: "inbox",
  summary: "Show all that waits for you: reviews, blocked tasks, assignments and mentions",
  writes: false,
  input: {
    by: values.by,
    limit: optional(values.count, `The oldest this many of each kind (default ${USUAL_LIMIT})`),
    offset,
  },
  run({ input, ...context }): Inbox {
    const name = neededName({ by: input.by, forWhat: "An inbox" });
    const { limit = USUAL_LIMIT, offset = 0 } = input;
    const first = { ...context, limit: offset + limit + 1 };
    const asMe = (words: string): string => `pigeon ${words} --by ${shellWord(name)}`;
    let more = false;
    const listed = <T>(records: Iterable<T>, commandFor: (record: T) => string): Actionable<T>[] => {
      const found = Iterator.from(records)
        .drop(offset)
        .take(limit + 1)
        .toArray();
      more = found.splice(limit).length > 0 || more;
      return found.map((record) => ({ ...record, command: asMe(commandFor(record)) }));
    };
    const mentions = unreadMentions({ ...context, by: name });
    const unread = selectMessages({ ...first, where: mentions });
    const given = and(meantFor(name), eq(tasks.status, "pending"));
    const lists = {
      review: listed(selectTasks({ ...first, where: toReview(name) }), ({ id, childrenOpen }) =>
        childrenOpen > 0 ? `list --parent ${id}` : `done ${id}`,
      ).map((task) => ({ ...task, sendBack: asMe(`reopen ${task.id} --note WHY`) })),
      blocked: listed(blockedFor({ ...context, name }), (task) => {
        if (task.canGoOn) return toClaim(task);
        return task.claimedBy && task.claimedBy !== name ? `comment ${task.id} ANSWER` : `release ${task.id}`;
      }),
      assigned: listed(
        [isReady, not(sql`(${isReady})`)]
          .values()
          .flatMap((readiness) => selectTasks({ ...first, where: and(given, readiness) })),
        toClaim,
      ),
      messages: listed(unread, ({ id }) => `message ack ${id}`),
    };
    if (!more && offset === 0) {
      const repeats = lists.messages.filter(noticesOf(lists.blocked));
      return { ...lists, more, total: Object.values(lists).flat().length - repeats.length };
    }
    const blocked = blockedFor({ ...context, name }).toArray();
    const notices = selectMessages({ ...context, where: and(mentions, eq(messages.notice, "blocked")) });
    const total =
      countRows(context.db, tasks, or(toReview(name), given)) +
      countRows(context.db, messages, mentions) +
      blocked.length -
      notices.filter(noticesOf(blocked)).length;
    return { ...lists, more, total };
  },
});

/** Anybody may review, so everybody else's submissions wait for this name. */
export function toReview(name: string | undefined): SQL | undefined {
  return and(
    eq(tasks.status, "review"),
    name === undefined ? undefined : or(isNull(tasks.claimedBy), ne(tasks.claimedBy, name)),
  );
}

function toClaim(task: Task): string {
  return `claim ${task.id}${isHeldUp(task) ? " --wait" : ""}`;
}
