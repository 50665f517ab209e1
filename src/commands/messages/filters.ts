import { and, isNotNull, isNull, ne, not, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { messages } from "../../db/schema/messages";
import { invalid } from "../../errors";

export interface MessageFilters {
  by?: string;
  mentioned?: string;
  unread?: boolean;
  all?: boolean;
  resolved?: boolean;
}

/** The fields that `matchingMessages` looks at. */
export const FILTERED_IN_MESSAGES = ["by", "mentions", "readBy", "resolvedAt"] as const;

export function matchingMessages(filters: MessageFilters): SQL | undefined {
  const { mentioned, unread, all, resolved } = filters;
  if (all && resolved) throw invalid("--all and --resolved cannot be combined.", "Use one of them.");
  const reader = unread ? readerOf(filters) : undefined;
  return and(
    all ? undefined : (resolved ? isNotNull : isNull)(messages.resolvedAt),
    mentioned === undefined ? undefined : lists({ column: messages.mentions, name: mentioned }),
    reader === undefined ? undefined : or(isNull(messages.by), ne(messages.by, reader)),
    reader === undefined ? undefined : not(lists({ column: messages.readBy, name: reader })),
  );
}

export function readerOf(options: { by?: string }): string {
  if (options.by !== undefined) return options.by;
  throw invalid(
    "Read state and mentions belong to a name, and none is set.",
    "Add --by NAME, or set PIGEON_BY.",
  );
}

export function lists({ column, name }: { column: SQLiteColumn; name: string }): SQL {
  return sql`exists (select 1 from json_each(${column}) where value = ${name})`;
}
