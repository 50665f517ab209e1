import type { Client } from "../client/client";
import { claimTask, undoClaim } from "../commands/claims";
import { showTask } from "../commands/history";
import type { Moved } from "../commands/moves";
import { queueStatus } from "../commands/overview";
import { isOutage, PigeonError } from "../errors";
import type { Parsed } from "../input/fields";
import { timeout } from "../input/values";
import type { Task } from "../model";
import { pause } from "../pause";
import { defineRoutine } from "./routine";

const RETRY_MS = 250;

/** The waiter makes the claim itself, so one that has died cannot be handed a task. */
export const claimWhenReady = defineRoutine({
  name: "claimWhenReady",
  summary: "Wait until a matching task is ready, and claim it",
  input: { ...claimTask.input, timeout },
  async run({
    client,
    input: { timeout: timeoutMs = Number.POSITIVE_INFINITY, ...claim },
    signal,
  }): Promise<Moved> {
    const deadline = performance.now() + timeoutMs;
    let { cursor } = await client.call(queueStatus, {});
    for (;;) {
      try {
        signal?.throwIfAborted();
        const claimed = await tryClaim(client, claim);
        if (claimed) return await unlessAborted(client, claimed, signal);
        const timeLeft = deadline - performance.now();
        if (timeLeft <= 0)
          throw new PigeonError(
            "timeout",
            `No task became ready within ${timeoutMs} ms.`,
            "`pigeon list` shows the queue.",
          );
        ({ cursor } = await client.changes(
          { since: cursor, everything: true },
          { timeoutMs: timeLeft, signal },
        ));
      } catch (error) {
        if (!isOutage(error) || performance.now() >= deadline) throw error;
        await pause(RETRY_MS, signal);
      }
    }
  },
});

/** Undoes a claim that its worker will never learn of. */
export async function giveBack(client: Client, task: Task): Promise<void> {
  await client.call(undoClaim, { id: task.id, claimedAt: task.updatedAt });
}

/** Null when waiting could help. */
async function tryClaim(client: Client, claim: Parsed<typeof claimTask.input>): Promise<Moved | null> {
  try {
    return await client.call(claimTask, claim);
  } catch (error) {
    if (!(error instanceof PigeonError)) throw error;
    if (error.code === "nothing_to_claim") return null;
    if (error.code !== "conflict" || claim.id === undefined) throw error;
    if ((await client.call(showTask, { id: claim.id })).task.status === "done") throw error;
    return null;
  }
}

async function unlessAborted(client: Client, claimed: Moved, signal?: AbortSignal): Promise<Moved> {
  // A signal that came while the claim waited for the lock is handled only on the next turn of the loop.
  await pause(1);
  if (!signal?.aborted) return claimed;
  await giveBack(client, claimed.task);
  throw signal.reason;
}
