import type { ChangeList, listChanges } from "../commands/changes";
import type { Operation } from "../commands/operation";
import { remoteOf, type Settings } from "../config/settings";
import type { Fields, Input } from "../input/fields";
import { LocalQueue } from "./local";

export type ChangeQuery = Input<typeof listChanges.input>;

export interface Patience {
  timeoutMs: number;
  signal?: AbortSignal;
}

/** How every surface reaches a queue. */
export interface Client {
  /** The queue's path, or its server's address. */
  readonly place: string;
  call<F extends Fields, Result>(operation: Operation<F, Result>, input: Input<F>): Promise<Result>;
  /** Like calling `listChanges`, but an empty answer is held back until patience runs out. */
  changes(query: ChangeQuery, patience: Patience): Promise<ChangeList>;
  close(): void;
}

export interface ClientOptions {
  settings: Settings;
  /** For a command that keeps running, and may outlive the queue's file. */
  lasting?: boolean;
  /** Told what the user should know, such as that a call has just created the queue. */
  onNotice?: (text: string) => void;
  /** Told when a server that has answered before stops answering, and when it is back. */
  onLink?: (up: boolean) => void;
}

export async function connect(options: ClientOptions): Promise<Client> {
  const url = remoteOf(options.settings);
  return url ? new (await import("../remote/client")).RemoteQueue(url, options) : new LocalQueue(options);
}
