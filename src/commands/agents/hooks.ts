/** What an agent's hooks do to the queue. Their bookkeeping writes no event, so it wakes nobody. */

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
  not,
  notInArray,
  or,
  type SQL,
  sql,
} from "drizzle-orm";
import { among, countRows } from "../../db/queries";
import { events } from "../../db/schema/events";
import { type Message, messages } from "../../db/schema/messages";
import { type SessionRow, sessions } from "../../db/schema/sessions";
import { tasks } from "../../db/schema/tasks";
import { choice, required } from "../../input/fields";
import { timeBefore } from "../../input/time";
import * as values from "../../input/values";
import { unique } from "../../lib/collections";
import { AGENT_NAMES, HELD_STATUSES } from "../../model";
import { currentCursor } from "../events/activity";
import { lists, mentioning, writtenByOthers } from "../messages/filters";
import { selectMessages } from "../messages/rows";
import { type Context, defineOperation } from "../operation";
import { claimingSessions, ownSession, runsElsewhere, stateOf, updateOwnSession } from "../sessions";

export interface News {
  /** What happened to the agent's tasks first, and then the newest of the rest. */
  messages: Message[];
  total: number;
}

const MOST_MESSAGES = 5;
const FORGET_AFTER = "30d";

const input = { by: { ...values.by, required: true } as const };

/** Most hooks have nothing to say, and this lets them find that out without writing. */
export const peekNews = defineOperation({
  name: "peekNews",
  summary:
    "Get the mentions that no hook has delivered to the caller's session, and whether it passes for gone",
  writes: false,
  input,
  run({ input: { by }, ...context }): News & { seemsGone: boolean } {
    const own = ownSession(context);
    return { ...newsFor({ ...context, own, by }), seemsGone: own !== undefined && stateOf(own) === "gone" };
  },
});

export const takeNews = defineOperation({
  name: "takeNews",
  summary:
    "Get the mentions that no hook has delivered to the caller's session, so that no other hook gets them",
  writes: true,
  input,
  run({ input: { by }, ...context }): News {
    const news = newsFor({ ...context, own: ownSession(context), by });
    updateOwnSession({ ...context, values: { heardUpTo: currentCursor(context) } });
    return news;
  },
});

export const startSession = defineOperation({
  name: "startSession",
  summary: "Note that the caller's session has started, and has been given the brief",
  writes: true,
  input: { ...input, cursor: required(values.cursor, "The brief's cursor") },
  run(context): object {
    const { db, now } = context;
    // After a compaction, what it has not been told yet is still to come.
    if (ownSession(context)?.heardUpTo === null)
      updateOwnSession({ ...context, values: { heardUpTo: context.input.cursor } });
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
    if (!runsElsewhere({ ...context, known: ownSession(context) }))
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

function newsFor(options: Context & { own?: SessionRow; by: string }): News {
  const { db, own } = options;
  const posting = and(
    eq(events.messageId, messages.id),
    eq(events.kind, "messaged"),
    gt(events.id, own?.heardUpTo ?? 0),
  );
  const isNew = and(isNull(messages.resolvedAt), sql`exists (select 1 from ${events} where ${posting})`);
  if (countRows(db, messages, isNew) === 0) return { messages: [], total: 0 };
  const where = and(isNew, forSession(options));
  const isChat = sql`coalesce(${messages.notice}, 'commented') = 'commented'`;
  const newest = selectMessages({
    db,
    where,
    orderBy: sql`${isChat}, ${messages.id} desc`,
    limit: MOST_MESSAGES,
  });
  const total = newest.length < MOST_MESSAGES ? newest.length : countRows(db, messages, where);
  return { messages: newest.sort((a, b) => a.id - b.id), total };
}

/** Windows that share a name each hear a mention, whichever of them acknowledges it. News of a task goes to its holder alone. */
function forSession({ caller, own, by }: Context & { own?: SessionRow; by: string }): SQL | undefined {
  const id = caller.session?.id ?? "";
  const [to, readIn] = [sql`${messages.sessions} ->> 'to'`, sql`${messages.sessions} -> 'readIn'`];
  // A session that claims under --by hears what is said to that name too.
  const toItsNames = unique([by, own?.name ?? by]).map((reader) =>
    and(
      mentioning(reader),
      writtenByOthers({ reader, caller }),
      or(isNotNull(readIn), not(lists({ column: messages.readBy, name: reader }))),
    ),
  );
  const isAnothersAlone = sql`${to} is not null and json_array_length(${messages.mentions}) = 1`;
  return and(
    not(lists({ column: readIn, name: id })),
    or(
      sql`${to} = ${id} and ${messages.sessions} ->> 'from' is not ${id}`,
      and(not(sql`(${isAnothersAlone})`), or(...toItsNames)),
    ),
  );
}
