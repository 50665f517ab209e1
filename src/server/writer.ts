import { eq, lt } from "drizzle-orm";
import type { Access } from "../commands/operation";
import type { Connection } from "../db/connection";
import { lockTimeout } from "../db/failures";
import { requests } from "../db/schema/requests";
import { invalid, PigeonError } from "../errors";

export interface Write {
  /** The client's name for this request, the same each time it is sent. */
  key?: string;
  /** What was asked, to catch a key that is used for two different requests. */
  content: unknown;
  signal: AbortSignal;
  /** When it stops waiting for the lock. */
  deadline: number;
  run: (connection: Connection) => object;
}

type Queued = Write & PromiseWithResolvers<object>;

const RETRY_MS = 2;
const KEEP_RESULTS_MS = 3_600_000;
const PRUNE_EVERY_MS = 60_000;

/**
 * Applies the writes that arrive together in one transaction, and answers once it is on disk. It waits
 * for the lock without blocking, so reads go on and a caller who has gone is never given a claim.
 */
export class Writer {
  #waiting: Queued[] = [];
  #prunedAt = 0;

  constructor(private readonly queue: Access) {}

  submit(write: Write): Promise<object> {
    const queued = { ...write, ...Promise.withResolvers<object>() };
    if (this.#waiting.push(queued) === 1) setImmediate(() => this.#flush());
    return queued.promise;
  }

  #flush(): void {
    const batch = this.#waiting;
    try {
      const answers = this.queue.tryWrite((connection) => {
        this.#prune(connection);
        return batch.map((write) => apply(connection, write));
      });
      if (!answers) {
        const now = performance.now();
        for (const write of batch) if (write.deadline <= now) write.reject(lockTimeout());
        this.#waiting = batch.filter((write) => !(write.deadline <= now));
        if (this.#waiting.length > 0) setTimeout(() => this.#flush(), RETRY_MS);
        return;
      }
      for (const answer of answers) answer();
    } catch (error) {
      for (const write of batch) write.reject(error);
    }
    this.#waiting = [];
  }

  #prune({ db }: Connection): void {
    const now = Date.now();
    if (now - this.#prunedAt < PRUNE_EVERY_MS) return;
    this.#prunedAt = now;
    db.delete(requests)
      .where(lt(requests.at, new Date(now - KEEP_RESULTS_MS).toISOString()))
      .run();
  }
}

/** Returns the way to answer the caller. A refusal undoes only its own write; any other error, the batch. */
function apply(connection: Connection, write: Queued): () => void {
  try {
    if (write.signal.aborted) throw new PigeonError("interrupted", "The caller has gone.");
    const result = once(connection, write);
    return () => write.resolve(result);
  } catch (error) {
    if (!(error instanceof PigeonError)) throw error;
    return () => write.reject(error);
  }
}

function once(connection: Connection, { key, content, run }: Write): object {
  if (key === undefined) return run(connection);
  const fingerprint = Bun.hash(JSON.stringify(content)).toString(36);
  const earlier = connection.db.select().from(requests).where(eq(requests.key, key)).get();
  if (earlier?.fingerprint === fingerprint) return earlier.result;
  if (earlier) throw invalid("This request key was already used for a different request.", "Send a new key.");
  const result = run(connection);
  connection.db.insert(requests).values({ key, fingerprint, at: new Date().toISOString(), result }).run();
  return result;
}
