import type { CATEGORIES } from "../../commands/table";
import { type Failure, PigeonError } from "../../errors";
import type { Input } from "../../input/fields";
import type { Activity } from "../../model";
import type { BoardFilters, BoardState } from "../state";

type Operations = { [O in (typeof CATEGORIES)[keyof typeof CATEGORIES][number] as O["name"]]: O };

export type InputOf<Name extends keyof Operations> = Input<Operations[Name]["input"]>;
export type Call = <Name extends keyof Operations>(
  name: Name,
  input: InputOf<Name>,
) => Promise<ReturnType<Operations[Name]["run"]>>;

export const call: Call = async (name, input) => (await request(`/operations/${name}`, input)).json();

export async function fetchState(filters: BoardFilters): Promise<BoardState> {
  return (await request("/state", filters)).json();
}

/** Runs until the stream ends. It uses `fetch` because `EventSource` cannot send the key. */
export async function listen(onChanges: (changes: Activity[]) => void): Promise<void> {
  const reader = (await request("/events")).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) onChanges(JSON.parse(event.replace(/^data: /, "")));
  }
}

async function request(path: string, body?: object): Promise<Response> {
  const headers = { authorization: `Bearer ${location.hash.slice(1)}`, "content-type": "application/json" };
  const reply = await fetch(path, {
    method: body ? "POST" : "GET",
    headers,
    body: JSON.stringify(body),
  }).catch(() => {
    throw new PigeonError("network", "The board cannot be reached.");
  });
  if (reply.ok) return reply;
  if (reply.status === 413) throw new PigeonError("invalid_input", "That is too much text.");
  const { error }: { error: Failure } = await reply.json();
  throw new PigeonError(error.code, error.message, error.hint);
}
