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
  /** The records that could not have the id that they are known by. */
  moved: { from: number; to: number }[];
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

  const ids = new Map(Array.from(twins, ([id, twin]) => [id, twin.id]));
  const taken = new Set(local.map(({ id }) => id));
  const knownAs = ({ id, number }: T & Provenance): number => (options.keepIds ? id : (number ?? -1));
  for (const record of incoming) {
    const wanted = knownAs(record);
    if (ids.has(record.id) || wanted <= 0 || taken.has(wanted)) continue;
    ids.set(record.id, wanted);
    taken.add(wanted);
  }
  let highest = taken.values().reduce((most, id) => Math.max(most, id), 0);
  const moved = incoming.flatMap((record) => {
    const [from, to] = [knownAs(record), ids.get(record.id) ?? ++highest];
    ids.set(record.id, to);
    return from >= 0 && from !== to ? { from, to } : [];
  });
  return { kind, twins, ids, moved };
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
