import { unique } from "../../lib/collections";
import type { Changes } from "../../model";
import type { Event } from "./history";

interface Side {
  items: readonly string[];
  history: readonly Event[];
}

/**
 * For a list that grows with no event, as paths do by a hook. Each side keeps its items, but for those that the other
 * has taken off since the two parted. Both directions give the same list.
 */
export function mergeSet(field: string, local: Side, incoming: Side): string[] {
  const items = unique([...surviving(field, local, incoming), ...surviving(field, incoming, local)]);
  const same = [local, incoming].find(
    (side) => side.items.length === items.length && side.items.every((item) => items.includes(item)),
  );
  return [...(same?.items ?? items.sort())];
}

function surviving(field: string, own: Side, other: Side): string[] {
  const seen = new Set(own.history.map(({ uid }) => uid));
  const removed = other.history
    .filter(({ uid }) => !seen.has(uid))
    .flatMap((event) => {
      const { from, to } = (JSON.parse(event.changes) as Changes)[field] ?? {};
      return Array.isArray(from) ? from.filter((item) => !(Array.isArray(to) && to.includes(item))) : [];
    });
  return own.items.filter((item) => !removed.includes(item));
}
