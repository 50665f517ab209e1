import { isOutage } from "../../errors";
import { pause } from "../../lib/pause";

const RETRY_MS = 250;

/**
 * Tries `attempt` again for as long as the server cannot be reached, until `deadline` or `signal`. Make the
 * first call without it, so that a server that was never there is an error at once.
 */
export async function outlastOutage<T>(
  { deadline = Number.POSITIVE_INFINITY, signal }: { deadline?: number; signal?: AbortSignal },
  attempt: () => Promise<T>,
): Promise<T> {
  for (; ; await pause(RETRY_MS, signal)) {
    try {
      signal?.throwIfAborted();
      return await attempt();
    } catch (error) {
      if (!isOutage(error) || performance.now() >= deadline) throw error;
    }
  }
}
