import { Elysia } from "elysia";
import * as z from "zod/mini";
import { version } from "../../package.json";
import type { LocalQueue } from "../client/local";
import { listChanges } from "../commands/changes";
import type { Operation } from "../commands/operation";
import { queueStatus } from "../commands/overview";
import { runOperation } from "../commands/run";
import { OPERATIONS } from "../commands/table";
import { PigeonError, quote } from "../errors";
import { checkShape } from "../input/schema";
import { unique } from "../input/types";
import { addressedToLoopback, bearerTest, errorReply, expectJson } from "./http";
import { MAX_POLL_MS, PROTOCOL, PROTOCOL_HEADER } from "./protocol";
import { Writer } from "./writer";

export interface ServerOptions {
  queue: LocalQueue;
  token: string | null;
  loopback: boolean;
  /** Aborts when the server is to stop. */
  signal: AbortSignal;
  log: (line: string) => void;
}

export type App = ReturnType<typeof createApp>;

const callBody = z.strictObject({
  input: z.optional(z.unknown()),
  key: z.optional(z.string().check(z.minLength(16), z.maxLength(64))),
  /** The caller's own required fields, which add to the server's. */
  require: z.optional(z.array(z.string().check(z.maxLength(64))).check(z.maxLength(100))),
});
const pollBody = z.strictObject({ input: z.unknown(), waitMs: z.int().check(z.gte(0), z.lte(MAX_POLL_MS)) });

// biome-ignore lint/nursery/useExplicitReturnType: Eden derives the client from the inferred type
export function createApp(options: ServerOptions) {
  const { queue, signal, log } = options;
  const admit = gate(options);
  const writer = new Writer(queue);

  const call = async (
    operation: Operation,
    body: z.infer<typeof callBody>,
    request: Request,
  ): Promise<object> => {
    const input = checkShape(operation.input, body.input ?? {});
    if (!operation.writes) return queue.call(operation, input);
    const project = {
      ...queue.project,
      require: unique([...queue.project.require, ...(body.require ?? [])]),
    };
    const result = await writer.submit({
      key: body.key,
      content: [operation.name, input],
      signal: request.signal,
      run: (connection) => runOperation({ connection, operation, input, project }),
    });
    log(describeWrite(operation, input, result));
    return result;
  };

  return (
    new Elysia()
      .headers({ [PROTOCOL_HEADER]: PROTOCOL })
      // The one hook that runs before the body is read and validated.
      .onRequest(({ request }) => admit(request))
      .onError(({ code, error }) => errorReply(code, error, log))
      .get("/health", async () => {
        await queue.call(queueStatus, {});
        return { ok: true, version };
      })
      .post(
        "/operations/:name",
        ({ params, body, request }) => call(operationNamed(params.name), body, request),
        { body: callBody },
      )
      .post(
        "/changes",
        ({ body, request }) =>
          queue.changes(checkShape(listChanges.input, body.input), {
            timeoutMs: body.waitMs,
            signal: AbortSignal.any([signal, request.signal]),
          }),
        { body: pollBody },
      )
  );
}

function gate({ token, loopback, signal }: ServerOptions): (request: Request) => void {
  const hasToken = token === null ? null : bearerTest(token);
  return (request) => {
    if (hasToken && !hasToken(request)) {
      throw new PigeonError(
        "unauthorized",
        "The server did not accept the token.",
        "Set PIGEON_TOKEN to the server's token.",
      );
    }
    const { headers } = request;
    if (
      !hasToken &&
      (headers.has("origin") || headers.has("sec-fetch-site") || (loopback && !addressedToLoopback(request)))
    ) {
      const hint = "Start the server with PIGEON_TOKEN set to reach it under another name.";
      throw new PigeonError(
        "forbidden",
        "A server with no token answers neither web pages nor other host names.",
        hint,
      );
    }
    if ((headers.get(PROTOCOL_HEADER) ?? PROTOCOL) !== PROTOCOL)
      throw mismatch(`speaks protocol ${PROTOCOL} only`);
    if (signal.aborted) throw new PigeonError("network", "The server is stopping.");
    expectJson(request);
  };
}

function operationNamed(name: string): Operation {
  const operation = OPERATIONS.get(name);
  if (operation) return operation;
  throw mismatch(`has no operation ${quote(name)}`);
}

function mismatch(problem: string): PigeonError {
  return new PigeonError(
    "version_mismatch",
    `The server, Pigeon ${version}, ${problem}.`,
    "Run the same Pigeon version on both machines.",
  );
}

/** Such as "claimTask task 8 by codex". Users' text stays out of the log. */
function describeWrite(operation: Operation, input: { by?: unknown }, result: object): string {
  const records = Object.entries(result).flatMap(([kind, record]) =>
    record?.uid ? ` ${kind} ${record.id}` : [],
  );
  return `${operation.name}${records.join("")}${input.by ? ` by ${input.by}` : ""}`;
}
