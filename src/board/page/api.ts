import { treaty } from "@elysiajs/eden";
import type { ChangeList } from "../../commands/changes/changes";
import type { InputOf, OperationName, ResultOf } from "../../commands/table";
import { type Failure, fromFailure, invalid, PigeonError } from "../../errors";
import { type Seen, seenOf } from "../../model";
import type { BoardApp } from "../server";

type Reply<Data> = {
  data: Data | null;
  error: { status: unknown; value: unknown } | null;
  response?: Response;
};

/** The board's own process, as against the server of a remote queue. */
export class BoardIsDown extends PigeonError {}

/** Short, since a suspended board is known only by an answer that does not come. */
const POLL_MS = 2000;
const ANSWER_MS = 3000;

const api = treaty<BoardApp>(location.origin, {
  // Otherwise a title such as "2026-01-01" would come back as a Date.
  parseDate: false,
  headers: { authorization: `Bearer ${location.hash.slice(1)}` },
});

/** With `seen`, the queue refuses if that task has changed since. */
export function call<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  seen?: Seen,
): Promise<ResultOf<Name>> {
  const reply = api.operations({ name }).post({ input, caller: { seen: seen && seenOf(seen) } });
  // One route serves every operation, so the result's type comes from the server's table of them.
  return answerTo(reply) as Promise<ResultOf<Name>>;
}

export type PageSession = NonNullable<Exclude<Awaited<ReturnType<typeof api.session.get>>["data"], Response>>;

export function fetchSession(): Promise<PageSession> {
  return answerTo(api.session.get());
}

export function sendDraft(name: string, draft: unknown): Promise<object> {
  return answerTo(api.drafts.post({ name, draft }));
}

/** What happens after the cursor `since`. Without one it answers at once, with a cursor to start from. */
export function nextChanges(since?: number): Promise<ChangeList> {
  const body = { input: { since, everything: true }, waitMs: since === undefined ? 0 : POLL_MS };
  return answerTo(api.changes.post(body, { fetch: { signal: AbortSignal.timeout(POLL_MS + ANSWER_MS) } }));
}

async function answerTo<Data>(request: Promise<Reply<Data>>): Promise<Exclude<Data, Response>> {
  const { data, error, response } = await request;
  if (!error) return data as Exclude<Data, Response>;
  if (!response) throw new BoardIsDown("network", "The board does not answer.");
  if (response.status === 413) throw invalid("That is too much text.");
  throw fromFailure((error.value as { error: Failure }).error);
}
