import { type AnyElysia, Elysia } from "elysia";
import type { Session } from "../cli/session";
import { queueStatus } from "../commands/overview";
import { OPERATIONS } from "../commands/table";
import { invalid, PigeonError, quote } from "../errors";
import { checkShape } from "../input/schema";
import { addressedToLoopback, bearerTest, errorReply, expectJson } from "../remote/http";
import type { Assets } from "./assets";
import { boardFilters, loadBoard } from "./state";

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pigeon</title>
<link rel="icon" href="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><text y='14' font-size='14'>🐦</text></svg>">
<link rel="stylesheet" href="/board.css">
<script type="module" src="/board.js"></script>
<body></body>
</html>`;
const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};
/** An idle stream still speaks, which keeps it open and lets ages and stale marks move on. */
const HEARTBEAT_MS = 20_000;

export function createBoard(options: {
  session: Session;
  assets: Assets;
  key: string;
  signal: AbortSignal;
}): AnyElysia {
  const { session, assets, signal } = options;
  const hasKey = bearerTest(options.key);
  const file = (text: string, type: string): Response =>
    new Response(text, { headers: { "content-type": `${type}; charset=utf-8` } });
  // Ending the streams is how a page learns that the server behind this one has gone.
  let link = new AbortController();
  session.onLink = (up): void => {
    if (up) return;
    link.abort();
    link = new AbortController();
  };

  return new Elysia()
    .headers(HEADERS)
    .onRequest(({ request }) => {
      if (!addressedToLoopback(request))
        throw new PigeonError("forbidden", "The board answers only on loopback.");
      // The page itself holds no data. The key is a header, which no other site can make a browser send.
      const isPage = ["/", "/board.js", "/board.css"].includes(new URL(request.url).pathname);
      if (!isPage && !hasKey(request))
        throw new PigeonError("unauthorized", "Open the address that `pigeon board` printed.");
      expectJson(request);
    })
    .onError(({ code, error }) => errorReply(code, error, (line) => session.say(line)))
    .get("/", () => file(PAGE, "text/html"))
    .get("/board.js", () => file(assets.script, "text/javascript"))
    .get("/board.css", () => file(assets.style, "text/css"))
    .post("/state", async ({ body }) =>
      loadBoard(await session.client(), (await session.settings()).by.value, checkShape(boardFilters, body)),
    )
    .post("/operations/:name", ({ params, body }) => {
      const operation = OPERATIONS.get(params.name);
      if (!operation) throw invalid(`There is no operation ${quote(params.name)}.`);
      return session.call(operation, checkShape(operation.input, body));
    })
    .get("/events", ({ request }) =>
      changeStream(session, AbortSignal.any([signal, link.signal, request.signal])),
    );
}

/** Server-Sent Events. Each carries the changes since the last; the first is empty and says "load the board". */
async function changeStream(session: Session, signal: AbortSignal): Promise<Response> {
  const client = await session.client();
  let { cursor } = await client.call(queueStatus, {});
  const event = (changes: object[]): string => `data: ${JSON.stringify(changes)}\n\n`;
  const stream = new ReadableStream<string>({
    start: (controller) => controller.enqueue(event([])),
    async pull(controller): Promise<void> {
      // The page reconnects after any failure, and that request reports the cause.
      const found = await client
        .changes({ since: cursor, everything: true }, { timeoutMs: HEARTBEAT_MS, signal })
        .catch(() => null);
      if (!found || signal.aborted) return controller.close();
      cursor = found.cursor;
      controller.enqueue(event(found.changes));
    },
  });
  return new Response(stream, { headers: { "content-type": "text/event-stream" } });
}
