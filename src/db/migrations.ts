import queue from "../../drizzle/0000_queue.sql" with { type: "text" };

/** drizzle-kit's migrations, in order. A queue's `user_version` counts those applied to it. */
export const MIGRATIONS = [queue];

/** "Pige" in ASCII: marks a SQLite file as a queue. */
export const APPLICATION_ID = 0x50696765;
