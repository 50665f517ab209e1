/** Writes as the person, and asks them for whatever the queue lacks: their name, a required field, or their consent. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Outcome, type Write, withFields } from "../../client/writes";
import { invalid, toFailure } from "../../errors";
import { readName } from "../../input/values";
import { call, type PageSession } from "./api";
import { Dialog, Field, type Values } from "./forms";
import { keep, keptAs } from "./kept";

export interface Writer {
  name: string | null;
  askName(): Promise<string>;
  write(request: Write): Promise<Outcome>;
  /** The dialog of the question that is open. */
  question: VNode | null;
}

export function useWriter(session: PageSession): Writer {
  const [name, setName] = useState((session.isStated ? null : keptAs<string>("name")) ?? session.by);
  const [question, setQuestion] = useState<VNode | null>(null);
  const ask = (title: string, fields: readonly string[], warning?: string): Promise<Values> =>
    new Promise<Values>((resolve, reject) =>
      setQuestion(
        <Dialog
          key={title}
          title={title}
          warnings={warning ? [warning] : []}
          draft={`answer ${fields}`}
          submit="Continue"
          onSubmit={async (values) => resolve("by" in values ? { by: readName(values.by) } : values)}
          onClose={() => reject(invalid("Nothing was done."))}
        >
          {fields.map((field) => (
            <Field key={field} name={field} required />
          ))}
        </Dialog>,
      ),
    ).finally(() => setQuestion(null));

  const askName = async (): Promise<string> => {
    const { by = "" } = await ask("Who are you?", ["by"]);
    setName(by);
    keep("name", by);
    return by;
  };
  const insist = async (request: Write): Promise<Outcome> => {
    try {
      return request.report((await call(request.operation, request.input, request.seen)) as never);
    } catch (error) {
      const { needs, message } = toFailure(error);
      if (!needs) throw error;
      const more = needs.includes("force")
        ? { ...(await ask("Go ahead?", [], message)), force: true }
        : await ask("This project requires more", needs);
      return insist(withFields(request, more));
    }
  };
  return {
    name,
    askName,
    write: async (request) => insist(withFields(request, { by: name ?? (await askName()) })),
    question,
  };
}
