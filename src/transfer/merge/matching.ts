import type { Kind, Provenance } from "../bundle";

interface Identified {
  id: number;
  uid: string;
  createdAt?: string;
}

/** How one kind of incoming record lines up with the queue. */
export interface Matching<T> {
  kind: Kind;
  /** The queue's record for an incoming id, where it has one. */
  twins: Map<number, T>;
  /** The id that each incoming id has, or will have, in the queue. */
  ids: Map<number, number>;
}

interface Sides<T> {
  local: readonly T[];
  incoming: readonly (T & Provenance)[];
  contentOf: (record: T) => unknown[];
}

/** By uid, else by `contentOf`. A new record keeps its id if that is free. */
export function match<T extends Identified>(
  options: Sides<T> & { kind: Kind; keepIds: boolean },
): Matching<T> {
  const { kind, local, incoming } = options;
  const byUid = new Map(local.map((record) => [record.uid, record]));
  const twins = new Map<number, T>();
  for (const { id, uid } of incoming) {
    const twin = byUid.get(uid);
    if (twin) twins.set(id, twin);
  }
  matchByContent(options, twins);

  const taken = new Set(local.map(({ id }) => id));
  const keeps = ({ id }: T): boolean => options.keepIds && id > 0 && !twins.has(id) && !taken.has(id);
  let highest = [...local, ...incoming.filter(keeps)].reduce((most, { id }) => Math.max(most, id), 0);
  const ids = new Map<number, number>();
  for (const record of incoming)
    ids.set(record.id, twins.get(record.id)?.id ?? (keeps(record) ? record.id : ++highest));
  return { kind, twins, ids };
}

/** Each record of the queue is used once, so two identical records stay two. */
function matchByContent<T extends Identified>(
  { local, incoming, contentOf }: Sides<T>,
  twins: Map<number, T>,
): void {
  const used = new Set(twins.values());
  for (const dated of [true, false]) {
    const seekers = incoming.filter(
      ({ id, anonymous, undated }) => anonymous && !twins.has(id) && dated === !undated,
    );
    if (seekers.length === 0) continue;
    const keyOf = (record: T): string => JSON.stringify([contentOf(record), dated && record.createdAt]);
    const candidates = Map.groupBy(local.filter((record) => !used.has(record)).reverse(), keyOf);
    for (const seeker of seekers) {
      const twin = candidates.get(keyOf(seeker))?.pop();
      if (!twin) continue;
      twins.set(seeker.id, twin);
      used.add(twin);
    }
  }
}
