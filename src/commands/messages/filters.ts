import { and, isNotNull, isNull, ne, not, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { messages } from "../../db/schema/messages";
import { invalid } from "../../errors";
import { addressesOf } from "../../model";
import { type Caller, neededName } from "../caller";

export interface MessageFilters {
  by?: string;
  mentioned?: string;
  unread?: boolean;
  all?: boolean;
  resolved?: boolean;
  /** With it, what another session wrote under the reader's own name is unread too. */
  caller?: Caller;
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
    reader === undefined ? undefined : unreadBy({ reader, caller: filters.caller }),
  );
}

export function writtenByOthers({ reader, caller }: { reader: string; caller?: Caller }): SQL | undefined {
  const session = caller?.session?.id;
  return or(
    isNull(messages.by),
    ne(messages.by, reader),
    session === undefined ? undefined : sql`${messages.sessions} ->> 'from' <> ${session}`,
  );
}

function unreadBy({ reader, caller }: { reader: string; caller?: Caller }): SQL | undefined {
  return and(
    writtenByOthers({ reader, caller }),
    or(isNull(messages.notice), mentioning(reader)),
    not(lists({ column: messages.readBy, name: reader })),
  );
}

/** `reaches`, as a query. */
export function mentioning(name: string): SQL {
  const reaching = sql`value = ${name} or (value is not ${messages.direct} and value in ${addressesOf(name)})`;
  return sql`exists (select 1 from json_each(${messages.mentions}) where ${reaching})`;
}

export function readerOf({ by }: { by?: string }): string {
  return neededName({ by, forWhat: "Following read state or mentions" });
}

export function lists({ column, name }: { column: SQLiteColumn | SQL; name: string }): SQL {
  return sql`exists (select 1 from json_each(${column}) where value = ${name})`;
}

export function unreadMentions({ by, caller }: { by: string; caller: Caller }): SQL | undefined {
  return matchingMessages({ by, caller, mentioned: by, unread: true });
}
