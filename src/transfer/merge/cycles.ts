interface Node {
  id: number;
  uid: string;
  after: number[];
}

/**
 * The prerequisites to drop so that no cycle is left, by task id. Two queues can each hold half of a cycle.
 * The walk goes in uid order, so every queue drops the same links.
 */
export function linksClosingCycles(nodes: ReadonlyMap<number, Node>): Map<number, number[]> {
  const byUid = (a: Node, b: Node): number => (a.uid < b.uid ? -1 : 1);
  const frame = (node: Node): { node: Node; next: Node[] } => ({
    node,
    next: node.after.flatMap((id) => nodes.get(id) ?? []).sort(byUid),
  });
  const state = new Map<number, "open" | "closed">();
  const dropped = new Map<number, number[]>();
  for (const root of [...nodes.values()].filter((node) => node.after.length > 0).sort(byUid)) {
    // A stack of its own, since a chain can be as long as the queue.
    const path = state.has(root.id) ? [] : [frame(root)];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const { node } = top;
      const next = top.next.pop();
      state.set(node.id, next ? "open" : "closed");
      if (!next) path.pop();
      else if (state.get(next.id) === "open")
        dropped.set(node.id, [...(dropped.get(node.id) ?? []), next.id]);
      else if (!state.has(next.id)) path.push(frame(next));
    }
  }
  return dropped;
}
