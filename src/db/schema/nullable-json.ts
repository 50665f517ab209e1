import { customType } from "drizzle-orm/sqlite-core";

/** In a prepared statement, Drizzle's own JSON mode would store null as the text "null". */
export function nullableJson<Data>(): ReturnType<
  typeof customType<{ data: Data; driverData: string | null }>
> {
  return customType<{ data: Data; driverData: string | null }>({
    dataType: () => "text",
    toDriver: (data) => (data ? JSON.stringify(data) : null),
    fromDriver: (stored) => JSON.parse(String(stored)),
  });
}
