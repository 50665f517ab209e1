import {
  and,
  eq,
  gt,
  inArray,
  isNotNull,
  isNull,
  like,
  lt,
  max,
  notInArray,
  or,
  type SQL,
  sql,
} from "drizzle-orm";
import { among, countRows } from "../../db/queries";
import { events } from "../../db/schema/events";
import { type Message, messages } from "../../db/schema/messages";
import { sessions } from "../../db/schema/sessions";
import { tasks } from "../../db/schema/tasks";
import { choice, required } from "../../input/fields";
import { timeBefore } from "../../input/time";
import * as values from "../../input/values";
import { unique } from "../../lib/collections";
import { AGENT_NAMES, HELD_STATUSES } from "../../model";
import { currentCursor } from "../events/activity";
import { unreadMentions } from "../messages/filters";
import { selectMessages } from "../messages/rows";
import { type Context, defineOperation } from "../operation";
import { findSession, updateOwnSession } from "../sessions";
import { claimingSessions } from "../tasks/rows";

/** What an agent's hooks do to the queue. Their bookkeeping writes no event, so it wakes nobody. */

export interface News {
  /** What happened to the agent's tasks first, and then the newest of the rest. */
  messages: Message[];
  total: number;
}

const MOST_MESSAGES = 5;
const FORGET_AFTER = "30d";

const input = { by: { ...values.by, required: true } as const };

/** Most hooks have nothing to say, and this lets them find that out without writing. */
export const hasNews = defineOperation({
  name: "hasNews",
  summary: "Whether the caller's session has mentions that no hook has delivered",
  writes: false,
  input,
  run: (call) => ({ news: countRows(call.db, messages, undelivered({ ...call, ...call.input })) > 0 }),
});

export const takeNews = defineOperation({
  name: "takeNews",
  summary: "Get those mentions, once",
  writes: true,
  input,
  run({ input: { by }, ...context }): News {
    const { db } = context;
    const where = undelivered({ ...context, by });
    const isChat = sql`coalesce(${messages.notice}, 'commented') = 'commented'`;
    const newest = selectMessages({
      db,
      where,
      orderBy: sql`${isChat}, ${messages.id} desc`,
      limit: MOST_MESSAGES,
    });
    const total = countRows(db, messages, where);
    updateOwnSession({ ...context, values: { heardUpTo: currentCursor({ db }) } });
    return { messages: newest.sort((a, b) => a.id - b.id), total };
  },
});

export const startSession = defineOperation({
  name: "startSession",
  summary: "Note that the caller's session has started, and is about to read the brief",
  writes: true,
  input,
  run(context): object {
    const { db, now } = context;
    updateOwnSession({ ...context, values: { endedAt: null, heardUpTo: currentCursor({ db }) } });
    // A hook can see processes, and the commands in its agent's sandbox cannot. So it writes down who has gone.
    const gone = claimingSessions({ ...context, state: "gone" });
    db.update(sessions)
      .set({ endedAt: now })
      .where(and(among(sessions.id, gone), isNull(sessions.endedAt)))
      .run();
    const holding = db
      .select({ id: tasks.session })
      .from(tasks)
      .where(and(inArray(tasks.status, HELD_STATUSES), isNotNull(tasks.session)));
    db.delete(sessions)
      .where(and(lt(sessions.lastActiveAt, timeBefore(now, FORGET_AFTER)), notInArray(sessions.id, holding)))
      .run();
    return {};
  },
});

export const endSession = defineOperation({
  name: "endSession",
  summary: "Note that the caller's session has ended",
  writes: true,
  input: {},
  run(context): object {
    updateOwnSession({ ...context, values: { endedAt: context.now } });
    return {};
  },
});

export const lastHeard = defineOperation({
  name: "lastHeard",
  summary: "When a session of this agent whose hooks work was last active",
  writes: false,
  input: { agent: required(choice(AGENT_NAMES), "Which agent") },
  run({ db, input: { agent } }): { at: string | null } {
    const where = and(like(sessions.id, `${agent}:%`), isNotNull(sessions.heardUpTo));
    return (
      db
        .select({ at: max(sessions.lastActiveAt) })
        .from(sessions)
        .where(where)
        .get() ?? { at: null }
    );
  },
});

/** A session that claims under --by hears what is said to that name too. */
function undelivered({ db, caller, by }: Context & { by: string }): SQL | undefined {
  const own = caller.session && findSession({ db, id: caller.session.id });
  const posting = and(
    eq(events.messageId, messages.id),
    eq(events.kind, "messaged"),
    gt(events.id, own?.heardUpTo ?? 0),
  );
  return and(
    or(...unique([by, own?.name ?? by]).map(unreadMentions)),
    sql`exists (select 1 from ${events} where ${posting})`,
  );
}
