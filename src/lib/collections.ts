export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (Array.isArray(value) && value.length === 0);
}

export function withoutUndefined<T extends object>(values: T): T {
  const defined = {} as T;
  for (const key in values) if (values[key] !== undefined) defined[key] = values[key];
  return defined;
}

export function keysOf<T extends object>(record: T): (keyof T & string)[] {
  return Object.keys(record) as (keyof T & string)[];
}

/** A record with one entry for each key. */
export function recordFrom<Key extends string, Value>(
  keys: readonly Key[],
  entryFor: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, entryFor(key)])) as Record<Key, Value>;
}

export function ascending(a: number, b: number): number {
  return a - b;
}

/** A comparer by a text of each item, in code units, so that it is the same in every locale. */
export function byText<T>(textOf: (item: T) => string): (a: T, b: T) => number {
  return (a, b) => {
    const [first, second] = [textOf(a), textOf(b)];
    return Number(first > second) - Number(first < second);
  };
}

export function subset<T, Key extends keyof T & string>(record: T, keys: readonly Key[]): Pick<T, Key> {
  return recordFrom(keys, (key) => record[key]) as Pick<T, Key>;
}

export function* batchesOf<T>(items: Iterable<T>, size: number): Generator<T[]> {
  let batch: T[] = [];
  for (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}
