import type { Connection } from "../../src/db/connection";
import { seededRandom } from "../random";
import { BINARY } from "../scratch";
import { againstFloor } from "./against-floor";
import { millis, timeProcess } from "./measure";
import { insert, seededProject, words } from "./seed";

const PENDING = 10_000;
const READY = 500;

export async function benchSwarm(): Promise<void> {
  await againstFloor(
    "10,000 pending tasks and 20,000 links",
    seededProject({ done: 0, pending: PENDING }, seedLinks),
    {
      claim: { writes: true, args: () => ["claim"] },
      "claim --order priority": { writes: true, args: () => ["claim", "--order", "priority"] },
      "list --ready --limit 20": { args: () => ["list", "--ready", "--limit", "20"] },
    },
  );

  const project = seededProject({ done: 100_000, pending: 20 });
  const first = timeProcess([BINARY, "search", "anything"], project);
  await againstFloor("Search and labels, with 100,000 tasks", project, {
    "search WORD": { args: () => ["search", words(1)] },
    "search 'THREE WORDS'": { args: () => ["search", words(3)] },
    "search UNKNOWN": { args: () => ["search", "zyzzyva"] },
    "search zq": { args: () => ["search", "zq"] },
    labels: { args: () => ["labels"] },
  });
  console.log(`\nThe first search, which builds the index, took ${millis(first)}.`);
}

/** The worst case for `claim`: only the newest tasks are ready, and all the older ones wait for them. */
function seedLinks(connection: Connection): void {
  const random = seededRandom(2);
  const waiting = PENDING - READY;
  const setAfter = connection.sqlite.query("update tasks set after = ?1, waitingFor = ?1 where id = ?2");
  for (let id = 1; id <= waiting; id++) {
    const first = id + 1 + Math.floor(random() * (PENDING - id - 3));
    const after = id <= 2 * PENDING - 2 * waiting ? [first, first + 1, first + 2] : [first, first + 1];
    setAfter.run(JSON.stringify(after), id);
    for (const afterId of after) insert(connection, "links", { taskId: id, afterId });
  }
}
