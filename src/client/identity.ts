import type { Caller } from "../commands/caller";
import type { CallOptions, Client } from "../commands/client";
import type { Operation } from "../commands/operation";
import { sessionOf } from "../config/agent";
import type { Settings, Source } from "../config/settings";
import { findWorkplace } from "../config/workplace";
import type { Fields, Input } from "../input/fields";
import type { Task } from "../model";

const NAME_FROM: Partial<Record<Source, Caller["nameFrom"]>> = {
  agent: "agent",
  project: "config",
  user: "config",
};

/** Fills in the caller's name where the fields ask for it and the input has none. */
export function named<I extends object>(fields: Fields, input: I, by: string | null): I {
  const isWanted = fields.by?.role === "caller" && (input as { by?: string }).by === undefined;
  return isWanted && by !== null ? { ...input, by } : input;
}

/** A client whose every call says who is making it. `onWrite` sees each write's result. */
export function actingAs(
  client: Client,
  { by, agent }: Pick<Settings, "by" | "agent">,
  onWrite?: (result: { unread?: number; task?: Task }) => Promise<void>,
): Client {
  const nameFrom = NAME_FROM[by.source];
  return {
    place: client.place,
    changes: (query, patience) => client.changes(query, patience),
    close: () => client.close(),
    async call<F extends Fields, Result>(
      operation: Operation<F, Result>,
      given: Input<F>,
      options?: CallOptions,
    ): Promise<Result> {
      const input = named(operation.input, given, by.value);
      const { worktree, branch } = (operation.writes && findWorkplace()) || {};
      const caller: Caller = {
        nameFrom: (input as { by?: string }).by === by.value ? nameFrom : undefined,
        session: agent ? sessionOf(agent, operation.writes) : undefined,
        worktree,
        branch,
        seen: options?.caller?.seen,
      };
      const result = await client.call(operation, input, { ...options, caller });
      if (operation.writes) await onWrite?.(result as object);
      return result;
    },
  };
}
