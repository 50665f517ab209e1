import type { Database } from "bun:sqlite";
import { type BunSQLiteDatabase, drizzle } from "drizzle-orm/bun-sqlite";
import type { Db } from "./connection";

/** Drizzle's query builders on the same connection. The everyday commands do without, to start sooner. */
export function builder(db: Db): BunSQLiteDatabase {
  return drizzle({ client: { prepare: (text: string) => db.prepare(text) } as Database });
}
