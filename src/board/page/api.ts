import { treaty } from "@elysiajs/eden";
import type { ChangeList } from "../../commands/changes/changes";
import type { CATEGORIES } from "../../commands/table";
import { type Failure, fromFailure, invalid, PigeonError } from "../../errors";
import type { Input } from "../../input/fields";
import { MAX_POLL_MS } from "../../server/protocol";
import type { BoardApp } from "../server";
import type { BoardFilters, BoardState } from "../state";

type Operations = { [O in (typeof CATEGORIES)[keyof typeof CATEGORIES][number] as O["name"]]: O };

export type InputOf<Name extends keyof Operations> = Input<Operations[Name]["input"]>;
export type Call = <Name extends keyof Operations>(
  name: Name,
  input: InputOf<Name>,
) => Promise<ReturnType<Operations[Name]["run"]>>;

type Reply<Data> = {
  data: Data | null;
  error: { status: unknown; value: unknown } | null;
  response?: Response;
};

const api = treaty<BoardApp>(location.origin, {
  // Otherwise a title such as "2026-01-01" would come back as a Date.
  parseDate: false,
  headers: { authorization: `Bearer ${location.hash.slice(1)}` },
});

// One route serves every operation, so the result's type comes from the server's table of them.
export const call = ((name, input) => answerTo(api.operations({ name }).post({ input }))) as Call;

export function fetchState(filters: BoardFilters): Promise<BoardState> {
  return answerTo(api.state.post(filters));
}

/** What happens after the cursor `since`. Without one it answers at once, with a cursor to start from. */
export function nextChanges(since?: number): Promise<ChangeList> {
  return answerTo(
    api.changes.post({ input: { since, everything: true }, waitMs: since === undefined ? 0 : MAX_POLL_MS }),
  );
}

async function answerTo<Data>(request: Promise<Reply<Data>>): Promise<Exclude<Data, Response>> {
  const { data, error, response } = await request;
  if (!error) return data as Exclude<Data, Response>;
  if (!response) throw new PigeonError("network", "The board cannot be reached.");
  if (response.status === 413) throw invalid("That is too much text.");
  throw fromFailure((error.value as { error: Failure }).error);
}
