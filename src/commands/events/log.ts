import { and, eq, gt, gte } from "drizzle-orm";
import { type Activity, events } from "../../db/schema/events";
import { optional } from "../../input/fields";
import { pastTime } from "../../input/time";
import * as values from "../../input/values";
import { findTaskRow } from "../find";
import { defineOperation } from "../operation";
import { offset } from "../paging";
import { currentCursor, newestActivity } from "./activity";

export const listActivity = defineOperation({
  name: "listActivity",
  summary: "Show recent activity, oldest first",
  writes: false,
  input: {
    task: optional(values.ref, "Only this task"),
    by: optional(values.name, "Only what this name did"),
    since: optional(values.moment, "Everything after this cursor, in the last 12h, or from this date on"),
    limit: optional(values.count, "How many of the newest entries (default 20 without --since)"),
    offset,
  },
  run({ input, ...context }): { events: Activity[]; more: boolean; cursor: number } {
    const where = and(
      input.task === undefined
        ? undefined
        : eq(events.taskId, findTaskRow({ ...context, id: input.task }).id),
      input.by === undefined ? undefined : eq(events.by, input.by),
      typeof input.since === "number" ? gt(events.id, input.since) : undefined,
      typeof input.since === "string" ? gte(events.at, pastTime(context.now, input.since)) : undefined,
    );
    const limit = input.limit ?? (input.since === undefined ? 20 : undefined);
    const { items, more } = newestActivity({ ...context, where, limit, offset: input.offset });
    return { events: items, more, cursor: currentCursor(context) };
  },
});
