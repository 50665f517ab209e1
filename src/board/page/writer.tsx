/** Writes as the person, asking first for their name, or for a field that the project requires. */

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { invalid, toFailure } from "../../errors";
import { readName } from "../../input/values";
import { type Call, call, type PageSession } from "./api";
import { Field, Form, Modal, type Values } from "./forms";
import { keep, keptAs } from "./kept";

interface Question {
  title: string;
  fields: readonly string[];
  answer: PromiseWithResolvers<Values>;
}

export interface Writer {
  name: string | null;
  askName(): Promise<string>;
  write: Call;
  /** The dialog of the question that is open. */
  dialog: VNode | null;
}

const LABELS: Record<string, string> = { by: "Your name", intent: "Why (intent)" };

export function useWriter(session: PageSession, afterWrite: () => void): Writer {
  // A ref, since an offer to undo outlives the render that made it.
  const name = useRef((session.isStated ? null : keptAs<string>("name")) ?? session.by);
  const [question, setQuestion] = useState<Question | null>(null);
  const ask = (title: string, fields: readonly string[]): Promise<Values> => {
    const answer = Promise.withResolvers<Values>();
    setQuestion({ title, fields, answer });
    return answer.promise;
  };
  const askName = async (): Promise<string> => {
    try {
      const { by = "" } = await ask("Who are you?", ["by"]);
      name.current = by;
      keep("name", by);
      return by;
    } finally {
      setQuestion(null);
    }
  };
  const write: Call = async (operation, input, seen) => {
    const named = { ...input, by: name.current ?? (await askName()) };
    try {
      return await call(operation, named, seen);
    } catch (error) {
      const missing = toFailure(error).needs?.filter((field) => field !== "force") ?? [];
      if (missing.length === 0) throw error;
      const given = await ask("This project requires more", missing).finally(() => setQuestion(null));
      return await call(operation, { ...named, ...given }, seen);
    } finally {
      afterWrite();
    }
  };
  return {
    name: name.current,
    askName,
    write,
    dialog: question && <QuestionForm key={question.title} {...question} />,
  };
}

function QuestionForm({ title, fields, answer }: Question): VNode {
  const refuse = (): void => answer.reject(invalid("Nothing was done, since that needs an answer."));
  return (
    <Modal title={title} onClose={refuse}>
      <Form
        draft={`answer ${fields}`}
        submit="Continue"
        onCancel={refuse}
        onSubmit={async (values) => answer.resolve("by" in values ? { by: readName(values.by) } : values)}
      >
        {fields.map((field) => (
          <Field key={field} label={LABELS[field] ?? `The ${field}`} name={field} required />
        ))}
      </Form>
    </Modal>
  );
}
