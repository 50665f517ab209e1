import { and, isNotNull, isNull, ne, not, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { messages } from "../../db/schema/messages";
import { invalid } from "../../errors";
import { addressesOf } from "../../model";
import { neededName } from "../caller";

export interface MessageFilters {
  by?: string;
  mentioned?: string;
  unread?: boolean;
  all?: boolean;
  resolved?: boolean;
}

/** The fields that `matchingMessages` looks at. */
export const FILTERED_IN_MESSAGES = ["by", "mentions", "direct", "notice", "readBy", "resolvedAt"] as const;

export function matchingMessages(filters: MessageFilters): SQL | undefined {
  const { mentioned, unread, all, resolved } = filters;
  if (all && resolved) throw invalid("--all and --resolved cannot be combined.", "Use one of them.");
  const reader = unread ? readerOf(filters) : undefined;
  return and(
    all ? undefined : (resolved ? isNotNull : isNull)(messages.resolvedAt),
    mentioned === undefined ? undefined : mentioning(mentioned),
    reader === undefined ? undefined : unreadBy(reader),
  );
}

function unreadBy(reader: string): SQL | undefined {
  return and(
    or(isNull(messages.by), ne(messages.by, reader)),
    or(isNull(messages.notice), mentioning(reader)),
    not(lists({ column: messages.readBy, name: reader })),
  );
}

/** `reaches`, as a query. */
function mentioning(name: string): SQL {
  const reaching = sql`value = ${name} or (value is not ${messages.direct} and value in ${addressesOf(name)})`;
  return sql`exists (select 1 from json_each(${messages.mentions}) where ${reaching})`;
}

export function readerOf({ by }: { by?: string }): string {
  return neededName({ by, forWhat: "Following read state or mentions" });
}

export function lists({ column, name }: { column: SQLiteColumn; name: string }): SQL {
  return sql`exists (select 1 from json_each(${column}) where value = ${name})`;
}

export function unreadMentions(name: string): SQL | undefined {
  return matchingMessages({ by: name, mentioned: name, unread: true });
}
