import { timingSafeEqual } from "node:crypto";
import type { AnyElysia } from "elysia";
import { type ErrorCode, type Failure, messageOf, PigeonError, systemCode, toFailure } from "../errors";
import { aborted, pause } from "../pause";
import { MAX_BODY_BYTES } from "./protocol";

/** What `serve` and `board` share: listening, checking a secret, and turning errors into replies. */

const STATUS: Partial<Record<ErrorCode, number>> = {
  invalid_input: 400,
  version_mismatch: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  not_pigeon: 404,
  conflict: 409,
  nothing_to_claim: 409,
  network: 503,
};
const DRAIN_MS = 5000;

/** Listens until `signal` aborts, then finishes what is in flight. */
export async function listen(options: {
  app: AnyElysia;
  host: string;
  port: number;
  signal: AbortSignal;
  onListening: (url: string) => Promise<unknown>;
}): Promise<void> {
  const { app, host, port, signal } = options;
  const address = (number: number): string => `${host.includes(":") ? `[${host}]` : host}:${number}`;
  try {
    // Without `reusePort: false`, a second server would quietly take half of the first one's requests.
    app.listen({
      hostname: host,
      port,
      reusePort: false,
      idleTimeout: 60,
      maxRequestBodySize: MAX_BODY_BYTES,
      development: false,
    });
  } catch (error) {
    const cause =
      systemCode(error) === "EADDRINUSE"
        ? "the port is in use, or the address is not this machine's"
        : messageOf(error);
    throw new PigeonError(
      "network",
      `Cannot listen on ${address(port)}: ${cause}.`,
      "Choose another --port; 0 picks a free one.",
    );
  }
  await options.onListening(`http://${address(app.server?.port ?? port)}`);
  await aborted(signal);
  await Promise.race([app.server?.stop(), pause(DRAIN_MS)]);
}

/** Compares digests, so the time taken reveals neither the secret nor its length. */
export function bearerTest(secret: string): (request: Request) => boolean {
  const digest = (text: string): Buffer => Bun.CryptoHasher.hash("sha256", text);
  const expected = digest(`Bearer ${secret}`);
  return (request) => timingSafeEqual(digest(request.headers.get("authorization") ?? ""), expected);
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i.test(host);
}

/** A page on another site can reach loopback by pointing its own name there, but Host gives it away. */
export function addressedToLoopback(request: Request): boolean {
  return isLoopback((request.headers.get("host") ?? "").replace(/:\d+$/, ""));
}

export function expectJson(request: Request): void {
  if (request.method !== "POST" || /^application\/json\b/i.test(request.headers.get("content-type") ?? ""))
    return;
  throw new PigeonError("invalid_input", "The body must be sent as application/json.");
}

/** `code` is Elysia's. Nothing unforeseen reaches the caller; `log` gets it instead. */
export function errorReply(code: string | number, error: unknown, log: (line: string) => void): Response {
  const failure = describe(code, error);
  if (!STATUS[failure.code] && failure.code !== "interrupted")
    log(`${failure.code} error: ${messageOf(error)}`);
  return Response.json({ error: failure }, { status: STATUS[failure.code] ?? 500 });
}

function describe(code: string | number, error: unknown): Failure {
  if (error instanceof PigeonError) return toFailure(error);
  if (code === "NOT_FOUND") return { code: "not_pigeon", message: "There is no such route.", hint: null };
  if (code === "PARSE") return { code: "invalid_input", message: "The body is not valid JSON.", hint: null };
  if (code === "VALIDATION")
    return { code: "invalid_input", message: "The body is not a Pigeon request.", hint: null };
  return { code: "internal", message: "The server failed.", hint: "Its log has the cause." };
}
