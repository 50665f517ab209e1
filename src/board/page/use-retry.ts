import { useState } from "preact/hooks";
import { newsSince, RECENT, withFields } from "../../client/writes";
import { PigeonError, toFailure } from "../../errors";
import type { Task } from "../../model";
import { call } from "./api";
import { type Board, useBoard } from "./board";

/** A dialog's task stays as it was opened, until a refusal has told the person what is new. */
export function useRetry(opened: Task): [task: Task, send: Board["send"]] {
  const { send } = useBoard();
  const [task, setTask] = useState(opened);
  const sendOrCatchUp: Board["send"] = async (request, fields = {}) => {
    try {
      await send(request, fields);
    } catch (error) {
      const { code, message } = toFailure(error);
      const now = code === "conflict" && (await call("showTask", { id: task.id, limit: RECENT }));
      if (!now) throw error;
      const news = newsSince(withFields(request, fields), now);
      if (news) setTask(now.task);
      throw new PigeonError(code, [message, ...(news ?? ["Press Escape, and start again."])].join("\n"));
    }
  };
  return [task, sendOrCatchUp];
}
