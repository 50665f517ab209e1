import { useState } from "preact/hooks";
import { newsSince, RECENT, type Write } from "../../client/writes";
import { PigeonError, toFailure } from "../../errors";
import type { Task } from "../../model";
import { call } from "./api";
import { useBoard } from "./board";

/** A dialog's task stays as it was opened, until a refusal has told the person what is new. */
export function useRetry(opened: Task): [task: Task, send: (request: Write) => Promise<void>] {
  const { send } = useBoard();
  const [task, setTask] = useState(opened);
  const catchUp = async (request: Write, error: unknown): Promise<never> => {
    const { code, message } = toFailure(error);
    const now = code === "conflict" && (await call("showTask", { id: task.id, limit: RECENT }));
    const news = now && newsSince(request, now);
    if (!now || !news) throw error;
    setTask(now.task);
    throw new PigeonError(code, [message, ...news].join("\n"));
  };
  return [task, (request) => send(request).catch((error: unknown) => catchUp(request, error))];
}
