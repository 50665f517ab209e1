import { Elysia } from "elysia";
import { version } from "../../package.json";
import type { Client } from "../commands/client";
import type { Access, Operation, Project } from "../commands/operation";
import { queueStatus } from "../commands/queue/status";
import { runOperation } from "../commands/run";
import { PigeonError } from "../errors";
import { unique } from "../lib/collections";
import { addressedToLoopback, bearerTest } from "./http";
import { LOCK_WAIT_HEADER, PROTOCOL, PROTOCOL_HEADER } from "./protocol";
import { type Backend, mismatch, queueRoutes } from "./routes";
import { Writer } from "./writer";

export interface ServerOptions {
  queue: Client & Access & { project: Project };
  token: string | null;
  loopback: boolean;
  /** Aborts when the server is to stop. */
  signal: AbortSignal;
  log: (line: string) => void;
}

export type App = ReturnType<typeof createApp>;

// biome-ignore lint/nursery/useExplicitReturnType: Eden derives the client from the inferred type
export function createApp(options: ServerOptions) {
  const { queue, signal, log } = options;
  const writer = new Writer(queue);

  const call: Backend["call"] = async (operation, input, { key, require = [], caller, request }) => {
    if (!operation.writes) return queue.call(operation, input, { caller });
    const project = { ...queue.project, require: unique([...queue.project.require, ...require]) };
    const result = await writer.submit({
      key,
      content: [operation.name, input],
      signal: request.signal,
      deadline: performance.now() + Number(request.headers.get(LOCK_WAIT_HEADER) ?? Number.POSITIVE_INFINITY),
      run: (connection) => runOperation({ connection, operation, input, project, caller }),
    });
    log(describeWrite(operation, input, result));
    return result;
  };
  const changes: Backend["changes"] = (query, patience) => queue.changes(query, patience);

  return new Elysia()
    .headers({ [PROTOCOL_HEADER]: PROTOCOL })
    .use(queueRoutes({ admit: gate(options), call, changes, signal, log }))
    .get("/health", async () => {
      await queue.call(queueStatus, {});
      return { ok: true, version };
    });
}

function gate({ token, loopback }: ServerOptions): (request: Request) => void {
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
  };
}

/** Such as "claimTask task 8 by codex". Users' text stays out of the log. */
function describeWrite(operation: Operation, input: { by?: unknown }, result: object): string {
  const records = Object.entries(result).flatMap(([kind, record]) =>
    record?.uid ? ` ${kind} ${record.id}` : [],
  );
  return `${operation.name}${records.join("")}${input.by ? ` by ${input.by}` : ""}`;
}
