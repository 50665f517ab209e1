import { and, eq, gt, gte } from "drizzle-orm";
import type { Selection } from "../../db/queries";
import { events } from "../../db/schema/events";
import { optional } from "../../input/fields";
import { pastTime } from "../../input/time";
import * as values from "../../input/values";
import { findTaskRow } from "../find";
import { defineListing } from "../listing";
import { offset } from "../paging";
import { selectActivity } from "./activity";

export const listActivity = defineListing({
  name: "listActivity",
  summary: "Show recent activity, oldest first",
  key: "events",
  table: events,
  fromNewest: true,
  select: selectActivity,
  input: {
    task: optional(values.ref, "Only this task"),
    by: optional(values.name, "Only what this name did"),
    since: optional(values.moment, "Everything after this cursor, in the last 12h, or from this date on"),
    limit: optional(values.count, "How many of the newest entries (default 20 without --since)"),
    offset,
  },
  choose({ input, ...context }): Selection {
    const where = and(
      input.task === undefined
        ? undefined
        : eq(events.taskId, findTaskRow({ ...context, id: input.task }).id),
      input.by === undefined ? undefined : eq(events.by, input.by),
      typeof input.since === "number" ? gt(events.id, input.since) : undefined,
      typeof input.since === "string" ? gte(events.at, pastTime(context.now, input.since)) : undefined,
    );
    return { where, limit: limitOfLog(input), offset: input.offset };
  },
});

export function limitOfLog({ limit, since }: { limit?: number; since?: unknown }): number | undefined {
  return limit ?? (since === undefined ? 20 : undefined);
}
