import { ascending, unique } from "../../lib/collections";
import type { SkipList } from "../../lib/skip-list";
import type { TaskRow } from "../../model";
import type { Incoming } from "../bundle";
import { holdBack, withDescendants } from "../new-task";

type Links = Pick<TaskRow, "after" | "parent">;

/**
 * A partial export can name a blocker or a parent that an earlier import brought. Returns what gives an incoming task
 * those links, or blocks it for want of one.
 */
export function linkAbsent(
  local: Iterable<Pick<TaskRow, "id" | "uid">>,
  incoming: Iterable<Incoming<"tasks">>,
  skipped: SkipList,
): (task: TaskRow) => void {
  let idByUid: Map<string, number> | undefined;
  const find = (noun: string, { uid, link }: { uid: string; link: string }): number | undefined => {
    idByUid ??= new Map(Iterator.from(local).map((known) => [known.uid, known.id]));
    if (!idByUid.has(uid)) skipped.add(noun, "the other issue is in neither the file nor the queue", link);
    return idByUid.get(uid);
  };
  const [links, held] = [new Map<number, Links>(), new Map<number, string>()];
  const family = Array.from(incoming, ({ id, status, after, parent, absentParent, absentBlockers = [] }) => {
    const own: Links = { after, parent: absentParent ? (find("parent link", absentParent) ?? null) : parent };
    for (const blocker of absentBlockers) {
      const other = find("blocking link", blocker);
      if (other !== undefined) own.after = unique([...own.after, other]).sort(ascending);
      else if (blocker.holds) held.set(id, `It waits for an issue that was not imported: ${blocker.link}`);
    }
    if (own.after !== after || own.parent !== parent) links.set(id, own);
    return { id, status, parent: own.parent };
  });
  const reasons = withDescendants(held, family);
  return (task) => holdBack(Object.assign(task, links.get(task.id)), reasons.get(task.id));
}
