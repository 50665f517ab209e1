import { timingSafeEqual } from "node:crypto";
import type { AnyElysia } from "elysia";
import { messageOf, PigeonError, systemCode } from "../errors";
import { aborted, pause } from "../lib/pause";
import { MAX_BODY_BYTES } from "./protocol";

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
