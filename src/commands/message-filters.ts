import { and, type SQL, sql } from "drizzle-orm";
import { invalid } from "../errors";

/** Columns are named directly so that `status` can count without loading the message schema. */

export interface MessageFilters {
  by?: string;
  mentioned?: string;
  unread?: boolean;
  all?: boolean;
  resolved?: boolean;
}

export function matchingMessages(filters: MessageFilters): SQL | undefined {
  const { mentioned, unread, all, resolved } = filters;
  if (all && resolved) throw invalid("--all and --resolved cannot be combined.", "Use one of them.");
  const reader = unread ? readerOf(filters) : undefined;
  return and(
    all ? undefined : sql.raw(resolved ? "resolvedAt is not null" : "resolvedAt is null"),
    mentioned === undefined ? undefined : lists({ column: "mentions", name: mentioned }),
    reader === undefined
      ? undefined
      : sql`"by" is not ${reader} and not ${lists({ column: "readBy", name: reader })}`,
  );
}

export function readerOf(options: { by?: string }): string {
  if (options.by !== undefined) return options.by;
  throw invalid(
    "Read state and mentions belong to a name, and none is set.",
    "Add --by NAME, or set PIGEON_BY.",
  );
}

export function lists(options: { column: "mentions" | "readBy" | "announcedTo"; name: string }): SQL {
  return sql
    .raw(`exists (select 1 from json_each(${options.column}) where value = `)
    .append(sql`${options.name})`);
}
