import type { Operation } from "../commands/operation";
import type { Settings } from "../config/settings";
import type { Fields, Input } from "../input/fields";
import { LocalQueue } from "./local";

/** How every surface reaches a queue. */
export interface Client {
  call<F extends Fields, Result>(operation: Operation<F, Result>, input: Input<F>): Promise<Result>;
  close(): void;
}

export interface ClientOptions {
  settings: Settings;
  /** Told when a call has just created the queue. */
  onCreate?: (path: string) => void;
}

export async function connect(options: ClientOptions): Promise<Client> {
  return new LocalQueue(options);
}
