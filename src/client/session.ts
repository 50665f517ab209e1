import type { Client } from "../commands/client";
import type { Operation } from "../commands/operation";
import { type CallingAgent, withAgent } from "../config/agent";
import { loadSettings, type Overrides, type Settings } from "../config/settings";
import { type Notify, PigeonError } from "../errors";
import type { Fields, Input, Parsed } from "../input/fields";
import type { Seen } from "../model";
import { connect } from "./connect";
import { actingAs, named } from "./identity";
import type { Routine } from "./routines/routine";

/** One run of Pigeon. Settings and the queue are opened only if the command asks for them. */
export class Session {
  /** Where the client's notices go. A full-screen command points this at its own display. */
  onNotice: Notify;
  /** How many mentions the caller had not read, as of its last write. */
  unread = 0;
  readonly #overrides: Overrides;
  readonly #agent: CallingAgent | null;
  #settings?: Settings;
  #client?: Client;
  #lasting = false;

  constructor(options: { overrides: Overrides; agent: CallingAgent | null; onNotice: Notify }) {
    this.onNotice = options.onNotice;
    this.#overrides = options.overrides;
    this.#agent = options.agent;
  }

  /** A failure is not remembered, so a long-lived command recovers once its config is fixed. */
  settings(): Settings {
    this.#settings ??= withAgent(
      loadSettings(this.#overrides, (text) => this.onNotice(text)),
      this.#agent,
    );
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

  /** The client, under the configured identity. */
  async acting(): Promise<Client> {
    const client = await this.client();
    return actingAs(client, this.settings(), async ({ unread = 0, task }) => {
      this.unread = unread;
      if (task?.status === "review" && task.submittedAt === task.updatedAt)
        await (await import("./routines/git")).linkForReview(client, task);
    });
  }

  /** Runs an operation under the configured identity. */
  async call<F extends Fields, Result>(
    operation: Operation<F, Result>,
    input: Input<F> | Parsed<F>,
    seen?: Seen,
  ): Promise<Result> {
    return (await this.acting()).call(operation, input as Input<F>, { caller: { seen } });
  }

  async perform<F extends Fields, Result>(
    routine: Routine<F, Result>,
    input: Parsed<F>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const client = await this.acting();
    return routine.run({
      client,
      input: named(routine.input, input, this.settings().by.value),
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
