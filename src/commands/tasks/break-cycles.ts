import { byText } from "../../lib/collections";
import { limitGarbage } from "../../lib/garbage";
import type { Task } from "../../model";
import { type Family, type Link, type Step, stepsFrom } from "./cycles";

type Node = Pick<Task, "id" | "uid" | "after" | "parent">;

/**
 * The links of one kind to drop so that no cycle is left. A file can describe one, and two queues can each hold
 * half of one. Drop the parents first: every other cycle has a prerequisite in it. The walk goes in uid order, so
 * every queue drops the same links.
 */
export function linksClosingCycles({
  nodes,
  field,
  mayChange = () => true,
}: {
  nodes: Iterable<Node>;
  field: Link["field"];
  /** The tasks that it rules out must have no cycle among themselves. */
  mayChange?: (id: number) => boolean;
}): Link[] {
  const linked = [...nodes].filter(
    ({ after, parent }) => (field === "after" && after.length > 0) || parent !== null,
  );
  linked.sort(byText(({ uid }) => uid));
  const family = familyOf({ linked, field });
  const frame = (step: Step): Step & { next: Step[] } => ({
    ...step,
    next: stepsFrom({ point: step.point, family }),
  });
  const state = new Map<number, "open" | "closed">();
  const dropped = new Map<string, Link>();
  for (const { id } of linked) {
    // A stack of its own, since a chain can be as long as the queue.
    const path = state.has(id) ? [] : [frame({ point: id })];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      limitGarbage();
      const next = top.next.pop();
      state.set(top.point, next ? "open" : "closed");
      if (!next) path.pop();
      else if (next.link && dropped.size > 0 && dropped.has(keyOf(next.link))) continue;
      else if (!state.has(next.point)) path.push(frame(next));
      else if (state.get(next.point) === "open") {
        // Goes back to the nearest link that may be dropped. What lay beyond it is walked again if it is reached.
        let { link } = next;
        while (link?.field !== field || !mayChange(link.id)) {
          const undone = path.pop() as Step;
          state.delete(undone.point);
          ({ link } = undone);
        }
        dropped.set(keyOf(link), link);
      }
    }
  }
  return [...dropped.values()];
}

function keyOf({ id, field, other }: Link): string {
  return `${id} ${field} ${other}`;
}

function familyOf({ linked, field }: { linked: readonly Node[]; field: Link["field"] }): Family {
  const links =
    field === "after" ? linked.flatMap(({ id, after }) => after.map((other) => ({ id, other }))) : [];
  const dependents = Map.groupBy(links, ({ other }) => other);
  const children = Map.groupBy(linked, ({ parent }) => parent);
  const parents = new Map(linked.map(({ id, parent }) => [id, parent]));
  return {
    dependentsOf: (id) => dependents.get(id)?.map((link) => link.id) ?? [],
    childrenOf: (id) => children.get(id)?.map((child) => child.id) ?? [],
    parentOf: (id) => parents.get(id) ?? null,
  };
}
