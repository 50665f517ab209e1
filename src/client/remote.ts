import { type Treaty, treaty } from "@elysiajs/eden";
import type { Caller } from "../commands/caller";
import type { ChangeList } from "../commands/changes/changes";
import type { CallOptions, ChangeQuery, Client, Patience } from "../commands/client";
import type { Operation } from "../commands/operation";
import { lockWait } from "../db/connection";
import { lockedOut } from "../db/failures";
import { type Failure, fromFailure, invalid, isTimeout, PigeonError, systemCode } from "../errors";
import type { Fields, Input } from "../input/fields";
import { isRecord } from "../lib/collections";
import { pause } from "../lib/pause";
import { LOCK_WAIT_HEADER, MAX_POLL_MS, PROTOCOL, PROTOCOL_HEADER } from "../server/protocol";
import type { App } from "../server/serve";
import type { ClientOptions } from "./connect";
import { mustWithholdToken, WITHHELD } from "./token";

const ANSWER_MS = 5000;
const RESEND_FOR_MS = 15_000;
const RETRY_PAUSE_MS = 200;
const LOCK_SLICE_MS = 200;
/** Failures that come before any request has left this machine. */
const NEVER_SENT =
  /^(ConnectionRefused|ECONNREFUSED|FailedToOpenSocket|ENOTFOUND|EHOSTUNREACH|ENETUNREACH)$|CERT/;

type Reply<Data> = { data: Data | null; error: { value: unknown } | null; response?: Response };

/** No answer came. If the request was `sent`, it may have been applied all the same. */
class NoAnswer extends PigeonError {
  constructor(
    message: string,
    readonly sent: boolean,
  ) {
    super(
      "network",
      message,
      "Check that `pigeon serve` is running there. PIGEON_LOCAL_ONLY=1 uses the local queue instead.",
    );
  }
}

/** A queue behind `pigeon serve`. */
export class RemoteQueue implements Client {
  readonly place: string;
  readonly #options: ClientOptions;
  readonly #withheld: boolean;
  readonly #api: Treaty.Create<App>;
  #link: "untried" | "up" | "down" = "untried";

  constructor(url: string, options: ClientOptions) {
    this.place = url;
    this.#options = options;
    this.#withheld = mustWithholdToken(options.settings);
    const token = this.#withheld ? null : options.settings.remoteToken.value;
    bypassProxy(new URL(url));
    this.#api = treaty<App>(url, {
      // Otherwise a title such as "2026-01-01" would come back as a Date.
      parseDate: false,
      headers: { [PROTOCOL_HEADER]: PROTOCOL, ...(token && { authorization: `Bearer ${token}` }) },
    });
  }

  /** The server is asked to wait only briefly each time. Hanging up instead could strand a claim. */
  async call<F extends Fields, Result>(
    operation: Operation<F, Result>,
    input: Input<F>,
    { timeoutMs = lockWait.ms, signal, caller }: CallOptions = {},
  ): Promise<Result> {
    const deadline = performance.now() + Math.min(timeoutMs, lockWait.ms);
    for (;;) {
      signal?.throwIfAborted();
      try {
        return await this.#callOnce(
          operation,
          { input, caller },
          Math.min(deadline - performance.now(), LOCK_SLICE_MS),
        );
      } catch (error) {
        if (!isTimeout(error)) throw error;
        if (performance.now() >= deadline) throw timeoutMs < lockWait.ms ? error : lockedOut(this.place);
      }
    }
  }

  /** When a reply is lost it sends again, under the same key, and the server repeats its first answer. */
  async #callOnce<F extends Fields, Result>(
    operation: Operation<F, Result>,
    call: { input: Input<F>; caller?: Caller },
    lockWaitMs: number,
  ): Promise<Result> {
    const { name, writes } = operation;
    const body = writes
      ? { ...call, key: Bun.randomUUIDv7(), require: this.#options.settings.require.value }
      : call;
    const deadline = performance.now() + RESEND_FOR_MS;
    for (let sent = false; ; await pause(RETRY_PAUSE_MS)) {
      try {
        const patience = { timeoutMs: sent ? deadline - performance.now() : ANSWER_MS };
        // A request that may have been applied must wait to learn whether it was.
        const headers = sent ? {} : { [LOCK_WAIT_HEADER]: String(Math.ceil(lockWaitMs)) };
        return (await this.#send(
          (fetch) => this.#api.operations({ name }).post(body, { fetch, headers }),
          patience,
        )) as Result;
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
        sent ||= error.sent;
        if (sent && performance.now() + RETRY_PAUSE_MS < deadline) continue;
        if (!sent || !writes) throw error;
        const hint =
          "It may have been applied. Once the server is back, check `pigeon log` before repeating it.";
        throw new PigeonError("unconfirmed", `${this.place} did not confirm the write.`, hint);
      }
    }
  }

  /** One long poll. After an outage it is answered at once, so that the user hears that the server is back. */
  changes(input: ChangeQuery, { timeoutMs, signal }: Patience): Promise<ChangeList> {
    const waitMs = this.#link === "down" ? 0 : Math.ceil(Math.max(0, Math.min(timeoutMs, MAX_POLL_MS)));
    return this.#send((fetch) => this.#api.changes.post({ input, waitMs }, { fetch }), {
      timeoutMs: waitMs + ANSWER_MS,
      signal,
    });
  }

  health(): Promise<{ version: string }> {
    return this.#send((fetch) => this.#api.health.get({ fetch }), { timeoutMs: ANSWER_MS });
  }

  close(): void {}

  async #send<Data>(
    request: (fetch: RequestInit) => Promise<Reply<Data>>,
    patience: Patience,
  ): Promise<Exclude<Data, Response>> {
    const timeout = AbortSignal.timeout(Math.max(1, patience.timeoutMs));
    const signal = patience.signal ? AbortSignal.any([timeout, patience.signal]) : timeout;
    // Treaty returns a failure to connect, but throws when a body breaks off.
    const { data, error, response } = await request({ signal, redirect: "manual" }).catch(
      (value: unknown): Reply<Data> => ({ data: null, error: { value } }),
    );
    patience.signal?.throwIfAborted();
    const protocol = response?.headers.get(PROTOCOL_HEADER);
    // A gateway in front of the server reports the server's absence as 502 to 504.
    if (!response || (response.status >= 502 && response.status <= 504)) {
      this.#setLink("down");
      const cause = timeout.aborted ? "does not answer" : "cannot be reached";
      throw new NoAnswer(`The server at ${this.place} ${cause}.`, !NEVER_SENT.test(systemCode(error?.value)));
    }
    if (response.status === 413)
      throw invalid("The request is over the server's limit of 1 MiB.", "Send less at a time.");
    if (protocol && protocol !== PROTOCOL) {
      const message = `Version mismatch: the server at ${this.place} speaks protocol ${protocol}; this Pigeon speaks ${PROTOCOL}.`;
      throw new PigeonError("version_mismatch", message, "Run the same Pigeon version on both machines.");
    }
    const body = error ? error.value : data;
    if (!protocol || !isRecord(body) || isUnknownRoute(body)) {
      const message = `${this.place} is not a Pigeon server (HTTP ${response.status}).`;
      throw new PigeonError("not_pigeon", message, "Check the address and port with `pigeon whoami`.");
    }
    this.#setLink("up");
    if (!error) return data as Exclude<Data, Response>;
    const failure = body.error as Failure;
    throw fromFailure(
      failure.code === "unauthorized" && this.#withheld ? { ...failure, hint: WITHHELD } : failure,
    );
  }

  #setLink(link: "up" | "down"): void {
    const previous = this.#link;
    if (previous === "untried" && link === "down") return;
    this.#link = link;
    if (previous !== "untried" && previous !== link)
      this.#options.onNotice?.(link === "up" ? "The server is back." : "Lost the server; trying again…");
  }
}

function isUnknownRoute({ error }: Record<string, unknown>): boolean {
  return isRecord(error) && error.code === "not_pigeon";
}

/** Bun sends plain HTTP through HTTP_PROXY even to loopback, and the proxy would see the token. */
function bypassProxy({ protocol, hostname }: URL): void {
  if (protocol !== "http:") return;
  for (const name of ["NO_PROXY", "no_proxy"])
    process.env[name] = [hostname, process.env[name]].filter(Boolean).join();
}
