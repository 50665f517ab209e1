import type { Client } from "../commands/client";
import type { Operation } from "../commands/operation";
import { loadSettings, type Overrides, type Settings } from "../config/settings";
import { type Notify, PigeonError } from "../errors";
import type { Fields, Input, Parsed } from "../input/fields";
import { connect } from "./connect";
import { identified } from "./identity";
import type { Routine } from "./routines/routine";

/** One run of Pigeon. Settings and the queue are opened only if the command asks for them. */
export class Session {
  /** Where the client's notices go. A full-screen command points this at its own display. */
  onNotice: Notify;
  readonly #overrides: Overrides;
  #settings?: Settings;
  #client?: Client;
  #lasting = false;

  constructor(options: { overrides: Overrides; onNotice: Notify }) {
    this.onNotice = options.onNotice;
    this.#overrides = options.overrides;
  }

  /** A failure is not remembered, so a long-lived command recovers once its config is fixed. */
  settings(): Settings {
    this.#settings ??= loadSettings(this.#overrides, (text) => this.onNotice(text));
    return this.#settings;
  }

  async client(): Promise<Client> {
    const settings = this.settings();
    if (this.#client) return this.#client;
    // A client opens nothing until it is used, so the loser of a race here can simply be dropped.
    const client = await connect({
      settings,
      lasting: this.#lasting,
      onNotice: (text) => this.onNotice(text),
    });
    this.#client ??= client;
    return this.#client;
  }

  /** Runs an operation under the configured identity. */
  async call<F extends Fields, Result>(
    operation: Operation<F, Result>,
    input: Input<F> | Parsed<F>,
  ): Promise<Result> {
    const client = await this.client();
    const named = identified(operation.input, input as Input<F>, this.settings().by);
    return client.call(operation, named.input, { caller: named.caller });
  }

  async perform<F extends Fields, Result>(
    routine: Routine<F, Result>,
    input: Parsed<F>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const client = await this.client();
    return routine.run({
      client,
      input: identified(routine.input, input, this.settings().by).input,
      signal,
    });
  }

  /** For a command that keeps running: signals now abort the controller, so the queue is closed properly. */
  keepRunning(): AbortController {
    const stop = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.once(signal, () => stop.abort(new PigeonError("interrupted", `Stopped by ${signal}.`)));
    }
    this.#lasting = true;
    return stop;
  }

  close(): void {
    this.#client?.close();
  }
}
