import { Elysia } from "elysia";
import * as z from "zod/mini";
import type { Session } from "../client/session";
import { placeOf } from "../config/settings";
import { PigeonError } from "../errors";
import { notify } from "../output/stream";
import { addressedToLoopback, bearerTest } from "../server/http";
import { queueRoutes } from "../server/routes";
import type { Assets } from "./assets";
import { readDrafts, saveDraft } from "./drafts";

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

export type BoardApp = ReturnType<typeof createBoard>;

// biome-ignore lint/nursery/useExplicitReturnType: Eden derives the client from the inferred type
export function createBoard(options: { session: Session; assets: Assets; key: string; signal: AbortSignal }) {
  const { session, assets, signal } = options;
  const hasKey = bearerTest(options.key);
  const file = (text: string, type: string): Response =>
    new Response(text, { headers: { "content-type": `${type}; charset=utf-8` } });
  const admit = (request: Request): void => {
    if (!addressedToLoopback(request))
      throw new PigeonError("forbidden", "The board answers only on loopback.");
    // The page itself holds no data. The key is a header, which no other site can make a browser send.
    const isPage = ["/", "/board.js", "/board.css"].includes(new URL(request.url).pathname);
    if (!isPage && !hasKey(request))
      throw new PigeonError("unauthorized", "Open the address that `pigeon board` printed.");
  };
  const routes = queueRoutes({
    admit,
    call: (operation, input, { caller }) => session.call(operation, input, caller?.seen),
    changes: async (query, patience) => (await session.client()).changes(query, patience),
    signal,
    log: notify,
  });

  return new Elysia()
    .headers(HEADERS)
    .use(routes)
    .get("/", () => file(PAGE, "text/html"))
    .get("/board.js", () => file(assets.script, "text/javascript"))
    .get("/board.css", () => file(assets.style, "text/css"))
    .get("/session", () => {
      const settings = session.settings();
      const { value: by, source } = settings.by;
      return {
        by,
        isStated: source === "flag" || source === "env",
        place: placeOf(settings),
        drafts: readDrafts(settings),
      };
    })
    .post(
      "/drafts",
      ({ body }) => {
        saveDraft(session.settings(), body.name, body.draft);
        return {};
      },
      { body: z.object({ name: z.string(), draft: z.unknown() }) },
    );
}
