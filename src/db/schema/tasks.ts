import { sql } from "drizzle-orm";
import { customType, index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { CLOSED_STATUSES, type Plan, PRIORITIES, STATUSES } from "../../model";
import { nullableJson } from "./nullable-json";

/** SQLite uses a partial or expression index only for a query that spells it the same way. */
export const isActive = sql.raw(CLOSED_STATUSES.map((status) => `status <> '${status}'`).join(" and "));
export const isReady = sql`status = 'pending' and waitingFor = '[]' and childrenOpen = 0`;
export const isBlocked = sql`status = 'blocked'`;
export const hasPaths = sql`paths <> ''`;
export const urgency = sql`case priority when 'urgent' then 0 when 'high' then 1 when 'normal' then 2 else 3 end`;

const commaSeparated = customType<{ data: string[]; driverData: string }>({
  dataType: () => "text",
  toDriver: String,
  fromDriver: (stored) => (stored ? stored.split(",") : []),
});

const planJson = nullableJson<Plan>();

export const tasks = sqliteTable(
  "tasks",
  {
    id: integer().primaryKey(),
    uid: text().notNull(),
    status: text({ enum: STATUSES }).notNull(),
    priority: text({ enum: PRIORITIES }).notNull(),
    title: text().notNull(),
    url: text(),
    claimedBy: text(),
    blockedBy: text(),
    labels: commaSeparated().notNull(),
    after: text({ mode: "json" }).$type<number[]>().notNull(),
    waitingFor: text({ mode: "json" }).$type<number[]>().notNull(),
    createdAt: text().notNull(),
    updatedAt: text().notNull(),
    claimedAt: text(),
    blockedAt: text(),
    doneAt: text(),
    plan: planJson(),
    note: text(),
    assignee: text(),
    parent: integer(),
    childrenOpen: integer().notNull().default(0),
    childrenDone: integer().notNull().default(0),
    duplicateOf: integer(),
    submittedAt: text(),
    cancelledAt: text(),
    session: text(),
    worktree: text(),
    branch: text(),
    paths: commaSeparated().notNull().default(sql`''`),
    // Last, so that reading the other columns never walks a long text's overflow pages.
    description: text(),
  },
  (table) => [
    uniqueIndex("tasks_uid").on(table.uid),
    index("tasks_status").on(table.status),
    index("tasks_active").on(table.id).where(isActive),
    index("tasks_finished").on(table.status, table.doneAt).where(sql`status = 'done'`),
    index("tasks_labels").on(table.labels, table.status),
    // The state leads in these, or SQLite would prefer `tasks_status` to them.
    index("tasks_ready").on(table.status, table.waitingFor).where(isReady),
    index("tasks_urgent").on(table.status, table.waitingFor, urgency).where(isReady),
    index("tasks_offered")
      .on(table.status, table.waitingFor, table.assignee, table.id, table.paths)
      .where(isReady),
    index("tasks_offered_urgent")
      .on(table.status, table.waitingFor, table.assignee, urgency, table.id, table.paths)
      .where(isReady),
    index("tasks_blocked").on(table.status, table.id, table.blockedBy, table.claimedBy).where(isBlocked),
    index("tasks_paths").on(table.status, table.paths).where(hasPaths),
    index("tasks_assigned").on(table.assignee, table.status).where(sql`assignee is not null`),
    index("tasks_children").on(table.parent, table.status).where(sql`parent is not null`),
  ],
);
