import tables from "../../drizzle/0000_tables.sql" with { type: "text" };
import derivedData from "../../drizzle/0001_derived_data.sql" with { type: "text" };
import planning from "../../drizzle/0002_planning.sql" with { type: "text" };

/** drizzle-kit's migrations, in order. A queue's `user_version` counts those applied to it. */
export const MIGRATIONS = [tables, derivedData, planning];
