import { markAnnounced, since } from "../../commands/changes/changes";
import { watchedFields } from "../../commands/changes/view";
import type { Activity } from "../../db/schema/events";
import { invalid, isTimeout, PigeonError, toFailure } from "../../errors";
import { timeout } from "../../input/values";
import { outlastOutage } from "./outage";
import { defineRoutine, patienceUntil } from "./routine";

const NOTING_MS = 2000;

export const waitForChanges = defineRoutine({
  name: "waitForChanges",
  summary: "Block until the visible tasks or watched messages change",
  input: { ...watchedFields, since, timeout },
  async run({ client, input, signal }): Promise<{ changes: Activity[]; cursor: number }> {
    const { timeout: timeoutMs = Number.POSITIVE_INFINITY, ...query } = input;
    if (query.hideTasks && query.hideMessages) {
      throw invalid(
        "With tasks and messages both hidden there is nothing to wait for.",
        "Drop one of the two flags.",
      );
    }
    const deadline = performance.now() + timeoutMs;
    let found = await client.changes(query, { timeoutMs: 0, signal });
    // What had already happened is looked through even after the time is up.
    while (found.changes.length === 0 && (found.behind || performance.now() < deadline)) {
      found = await outlastOutage({ deadline, signal }, () =>
        client.changes(
          { ...query, since: found.cursor },
          { timeoutMs: deadline - performance.now(), signal },
        ),
      );
    }
    const { changes, cursor, unannounced } = found;
    signal?.throwIfAborted();
    if (changes.length === 0) {
      throw new PigeonError(
        "timeout",
        `Nothing changed within ${timeoutMs} ms.`,
        `Resume with \`pigeon wait --since ${cursor}\`.`,
      );
    }
    if (query.by && unannounced.length > 0)
      await client
        .call(
          markAnnounced,
          { name: query.by, ids: unannounced },
          patienceUntil(Math.min(deadline, performance.now() + NOTING_MS), signal),
        )
        .catch(unlessUnwritable);
    return { changes, cursor };
  },
});

/** The news matters more than the note that it was told. Without the note, the next `wait` tells it again. */
function unlessUnwritable(error: unknown): void {
  if (!isTimeout(error) && toFailure(error).code !== "storage") throw error;
}
