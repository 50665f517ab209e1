import type { Changes } from "../../model";
import type { Row } from "../bundle";
import { isWhole } from "./explain";
import { inOrder, type Side, valuesSetBy } from "./reconcile";

/** A hook adds paths with no event, so a merge cannot date them. It keeps those of both sides. */

import type { Event } from "./history";

type Task = Row<"tasks">;

/** The paths that the side's own history does not account for. */
export function editedPaths({ record, history }: Side<Task>): string[] {
  if (record.paths.length === 0 || !isWhole(history)) return [];
  const stated = inOrder(history)
    .map(valuesSetBy)
    .findLast((values) => "paths" in values)?.paths as string[] | undefined;
  return record.paths.filter((path) => !stated?.includes(path));
}

export function withoutPaths<T extends Task>(task: T, paths: readonly string[]): T {
  return paths.length > 0 ? { ...task, paths: task.paths.filter((path) => !paths.includes(path)) } : task;
}

/** Those that the other side has not taken off since the two parted. */
export function survivingPaths(
  edited: readonly string[],
  own: readonly Event[],
  other: readonly Event[],
): string[] {
  const seen = new Set(own.map(({ uid }) => uid));
  const removed = other
    .filter(({ uid }) => !seen.has(uid))
    .flatMap((event) => {
      const { from, to } = ((JSON.parse(event.changes) as Changes).paths ?? {}) as Record<
        string,
        string[] | null
      >;
      return from?.filter((path) => !to?.includes(path)) ?? [];
    });
  return edited.filter((path) => !removed.includes(path));
}
