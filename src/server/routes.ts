import { Elysia } from "elysia";
import * as z from "zod/mini";
import { version } from "../../package.json";
import { listChanges } from "../commands/changes/changes";
import type { Client } from "../commands/client";
import type { Operation } from "../commands/operation";
import { OPERATIONS } from "../commands/table";
import { type ErrorCode, type Failure, messageOf, PigeonError, quote, toFailure } from "../errors";
import type { Fields, Parsed } from "../input/fields";
import { parseFields, zodOf } from "../input/schema";
import * as values from "../input/values";
import { STATUSES } from "../model";
import { MAX_POLL_MS } from "./protocol";

/** What differs between `serve` and `board`. */
export interface Backend {
  /** Throws for a request that may not be answered. */
  admit: (request: Request) => void;
  call: (
    operation: Operation,
    input: Parsed<Fields>,
    call: Omit<CallBody, "input"> & { request: Request },
  ) => Promise<object>;
  changes: Client["changes"];
  /** Aborts when the server is to stop. */
  signal: AbortSignal;
  log: (line: string) => void;
}

type CallBody = z.infer<typeof callBody>;

const STATUS: Partial<Record<ErrorCode, number>> = {
  invalid_input: 400,
  version_mismatch: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  not_pigeon: 404,
  conflict: 409,
  nothing_to_claim: 409,
  timeout: 409,
  network: 503,
};

const mark = z.string().check(z.maxLength(200));
const processShape = z.strictObject({
  pid: z.int().check(z.positive()),
  started: mark,
  machine: mark,
  boot: mark,
  sandbox: mark,
});
const callerShape = z.strictObject({
  nameFrom: z.optional(z.enum(["config", "agent"])),
  session: z.optional(
    z.strictObject({
      id: zodOf(values.title),
      process: z.optional(processShape),
      mayBeOld: z.optional(z.boolean()),
    }),
  ),
  worktree: z.optional(zodOf(values.path)),
  branch: z.optional(zodOf(values.path)),
  seen: z.optional(
    z.strictObject({
      id: z.int(),
      status: z.enum(STATUSES),
      claimedBy: z.nullable(mark),
      updatedAt: mark,
      waitingFor: z.array(z.int()),
      childrenOpen: z.int(),
    }),
  ),
});
const callBody = z.strictObject({
  input: z.optional(z.unknown()),
  key: z.optional(z.string().check(z.minLength(16), z.maxLength(64))),
  /** The caller's own required fields, which add to the server's. */
  require: z.optional(z.array(z.string().check(z.maxLength(64))).check(z.maxLength(100))),
  caller: z.optional(callerShape),
});
const pollBody = z.strictObject({ input: z.unknown(), waitMs: z.int().check(z.gte(0), z.lte(MAX_POLL_MS)) });

/** The Elysia plugin that `serve` and `board` share: every operation, the changes, and errors as replies. */
// biome-ignore lint/nursery/useExplicitReturnType: Eden derives the client from the inferred type
export function queueRoutes({ admit, call, changes, signal, log }: Backend) {
  return (
    new Elysia()
      // The one hook that runs before the body is read and validated.
      .onRequest(({ request }) => {
        admit(request);
        if (signal.aborted) throw new PigeonError("network", "The server is stopping.");
        expectJson(request);
      })
      .onError({ as: "global" }, ({ code, error }) => errorReply(code, error, log))
      .post(
        "/operations/:name",
        ({ params, body: { input, ...options }, request }) => {
          const operation = operationNamed(params.name);
          return call(operation, parseFields(operation.input, input ?? {}), {
            ...options,
            request,
          });
        },
        { body: callBody },
      )
      .post(
        "/changes",
        ({ body, request }) =>
          changes(parseFields(listChanges.input, body.input), {
            timeoutMs: body.waitMs,
            signal: AbortSignal.any([signal, request.signal]),
          }),
        { body: pollBody },
      )
  );
}

function operationNamed(name: string): Operation {
  const operation = OPERATIONS.get(name);
  if (operation) return operation;
  throw mismatch(`has no operation ${quote(name)}`);
}

export function mismatch(problem: string): PigeonError {
  return new PigeonError(
    "version_mismatch",
    `Version mismatch: the server, Pigeon ${version}, ${problem}.`,
    "Run the same Pigeon version on both machines.",
  );
}

function expectJson(request: Request): void {
  if (request.method !== "POST" || /^application\/json\b/i.test(request.headers.get("content-type") ?? ""))
    return;
  throw new PigeonError("invalid_input", "The body must be sent as application/json.");
}

/** `code` is Elysia's. Nothing unforeseen reaches the caller; `log` gets it instead. */
function errorReply(code: string | number, error: unknown, log: (line: string) => void): Response {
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
