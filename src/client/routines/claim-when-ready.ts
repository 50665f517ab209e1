import type { Client, Patience } from "../../commands/client";
import { queueStatus } from "../../commands/queue/status";
import { type Claimed, claimTask } from "../../commands/tasks/claims";
import { showTask } from "../../commands/tasks/show";
import { undoClaim } from "../../commands/tasks/undo";
import { PigeonError } from "../../errors";
import type { Parsed } from "../../input/fields";
import { timeout } from "../../input/values";
import { pause } from "../../lib/pause";
import { STATES, type Task } from "../../model";
import { outlastOutage } from "./outage";
import { defineRoutine, patienceUntil } from "./routine";

/** The waiter makes the claim itself, so one that has died cannot be handed a task. */
export const claimWhenReady = defineRoutine({
  name: "claimWhenReady",
  summary: "Wait until a matching task is ready, and claim it",
  input: { ...claimTask.input, timeout },
  async run({
    client,
    input: { timeout: timeoutMs = Number.POSITIVE_INFINITY, ...claim },
    signal,
  }): Promise<Claimed> {
    const deadline = performance.now() + timeoutMs;
    let { cursor } = await client.call(queueStatus, {});
    for (;;) {
      const claimed = await outlastOutage({ deadline, signal }, () =>
        tryClaim(client, claim, patienceUntil(deadline, signal)),
      );
      if (!(claimed instanceof PigeonError)) return unlessAborted(client, claimed, signal);
      if (performance.now() >= deadline)
        throw new PigeonError(
          "timeout",
          `No task became ready within ${timeoutMs} ms.${claim.noOverlap ? ` ${claimed.message}` : ""}`,
          "`pigeon list` shows the queue.",
        );
      ({ cursor } = await outlastOutage({ deadline, signal }, () =>
        client.changes(
          { since: cursor, everything: true },
          { timeoutMs: deadline - performance.now(), signal },
        ),
      ));
    }
  },
});

/** Undoes a claim that its worker will never learn of. */
export async function giveBack(client: Client, task: Task): Promise<void> {
  await client.call(undoClaim, { id: task.id, claimedAt: task.updatedAt });
}

/** Returns the refusal when waiting could help. */
async function tryClaim(
  client: Client,
  claim: Parsed<typeof claimTask.input>,
  patience: Patience,
): Promise<Claimed | PigeonError> {
  try {
    return await client.call(claimTask, claim, patience);
  } catch (error) {
    if (!(error instanceof PigeonError)) throw error;
    if (error.code === "nothing_to_claim") return error;
    if (error.code !== "conflict" || claim.id === undefined) throw error;
    if (!STATES[(await client.call(showTask, { id: claim.id })).task.status].active) throw error;
    return error;
  }
}

async function unlessAborted(client: Client, claimed: Claimed, signal?: AbortSignal): Promise<Claimed> {
  // A signal that came while the claim was being written is handled only on the next turn of the loop.
  await pause(1);
  if (!signal?.aborted) return claimed;
  await giveBack(client, claimed.task);
  throw signal.reason;
}
