import { type Client, connect } from "../client/client";
import type { Operation } from "../commands/operation";
import { loadSettings, type Overrides, type Settings } from "../config/settings";
import type { Fields, Input } from "../input/fields";
import { by } from "../input/values";
import { STDERR, writeLines } from "../output/stream";
import { oneLine } from "../output/text";

/** One run of the CLI. Settings and the queue are opened only if the command asks for them. */
export class Session {
  readonly json: boolean;
  readonly #overrides: Overrides;
  #settings?: Promise<Settings>;
  #client?: Client;

  constructor(options: { json: boolean; overrides: Overrides }) {
    this.json = options.json;
    this.#overrides = options.overrides;
  }

  settings(): Promise<Settings> {
    this.#settings ??= loadSettings(this.#overrides);
    return this.#settings;
  }

  async client(): Promise<Client> {
    this.#client ??= await connect({
      settings: await this.settings(),
      onCreate: (path) => this.say(`Created a new queue at ${path}`),
    });
    return this.#client;
  }

  /** Runs an operation under the configured identity. */
  async call<F extends Fields, Result>(operation: Operation<F, Result>, input: Input<F>): Promise<Result> {
    const identity = operation.input.by === by ? (await this.settings()).by.value : null;
    return (await this.client()).call(operation, identity ? { ...input, by: identity } : input);
  }

  /** Tells the user something that is not data. */
  async say(text: string): Promise<void> {
    await writeLines(STDERR, [oneLine(text)]);
  }

  close(): void {
    this.#client?.close();
  }
}
