import type { Client } from "../commands/client";
import { remoteOf, type Settings } from "../config/settings";
import type { Notify } from "../errors";
import { LocalQueue } from "./local";

export interface ClientOptions {
  settings: Settings;
  /** For a command that keeps running, and keeps the queue open. */
  lasting?: boolean;
  /** Told what the user should know, such as that a call has just created the queue. */
  onNotice?: Notify;
}

export async function connect(options: ClientOptions): Promise<Client> {
  const url = remoteOf(options.settings);
  return url ? new (await import("./remote")).RemoteQueue(url, options) : new LocalQueue(options);
}
