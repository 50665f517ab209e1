import type { Fields, Input } from "../input/fields";
import type { Caller } from "./caller";
import type { ChangeList, listChanges } from "./changes/changes";
import type { Operation } from "./operation";

export type ChangeQuery = Input<typeof listChanges.input>;

export interface Patience {
  timeoutMs: number;
  signal?: AbortSignal;
}

export type CallOptions = Partial<Patience> & { caller?: Caller };

/** How every surface reaches a queue. */
export interface Client {
  /** The queue's path, or its server's address. */
  readonly place: string;
  /** A write waits for the lock, within `timeoutMs`. When that runs out it fails as a timeout, having done nothing. */
  call<F extends Fields, Result>(
    operation: Operation<F, Result>,
    input: Input<F>,
    options?: CallOptions,
  ): Promise<Result>;
  /** Like calling `listChanges`, but an empty answer is held back until patience runs out, or a server's does. */
  changes(query: ChangeQuery, patience: Patience): Promise<ChangeList>;
  close(): void;
}
