/** Makes a move on the task as the person saw it, after asking whatever it needs. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { toFailure } from "../../errors";
import { MOVE_NAMES, MOVES, type MoveName, STATES, type Task } from "../../model";
import { NOTE_QUESTIONS, outcomeOf, outcomeOfUndo, warningsOf } from "../../output/move-words";
import { type Call, call } from "./api";
import { type Outcome, useBoard } from "./board";
import { Field, Form, Modal, type Values } from "./forms";
import { Checklist, Commits } from "./task-parts";
import { Markdown } from "./text";
import { useQuery } from "./use-query";

export interface Moving {
  task: Task;
  move: MoveName;
  /** What the person must agree to. Agreeing forces the move. */
  warnings: string[];
}

/** The moves that this person can make on a task. */
export function movesOf({ status, claimedBy }: Task, name: string | null): MoveName[] {
  const isAnothers = STATES[status].held && claimedBy !== null && claimedBy !== name;
  return MOVE_NAMES.filter((move) => {
    const { key, from, to } = MOVES[move];
    if (!key || !from.includes(status)) return false;
    return move === "takeOver" ? isAnothers : to !== status && !(move === "claim" && isAnothers);
  });
}

export async function startMove(options: {
  task: Task;
  move: MoveName;
  by: string;
  write: Call;
  ask: (moving: Moving) => void;
}): Promise<Outcome | null> {
  const { task, move, by, write, ask } = options;
  const moving = { task, move, warnings: warningsOf(task, move, by) };
  if (moving.warnings.length === 0 && !NOTE_QUESTIONS[move] && move !== "accept") {
    try {
      return await send(write, moving);
    } catch (error) {
      const { needs, message } = toFailure(error);
      if (!needs?.includes("force")) throw error;
      moving.warnings.push(message);
    }
  }
  ask(moving);
  return null;
}

export function MoveForm({ onClose, ...opened }: Moving & { onClose: () => void }): VNode {
  const { write, attempt, name } = useBoard();
  const [moving, setMoving] = useState<Moving>(opened);
  const { task, move, warnings } = moving;
  const { prompt = "Note", isRequired } = NOTE_QUESTIONS[move] ?? {};
  const confirm = async (values: Values): Promise<void> => {
    try {
      const outcome = await send(write, moving, values);
      attempt(async () => outcome);
      onClose();
    } catch (error) {
      const { code, needs, message } = toFailure(error);
      if (needs?.includes("force")) setMoving({ ...moving, warnings: [message] });
      // After a mere comment or edit, the refusal has told the person, and they may go ahead. After a move they start again.
      else if (code === "conflict") {
        const now = (await call("showTask", { id: task.id, limit: 1 })).task;
        if (now.status === task.status && now.claimedBy === task.claimedBy)
          setMoving({ task: now, move, warnings: warningsOf(now, move, name) });
      }
      throw error;
    }
  };
  return (
    <Modal title={`${MOVES[move].label} #${task.id} ${task.title}`} onClose={onClose}>
      {warnings.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
      {task.status === "review" && <Evidence id={task.id} />}
      <Form
        draft={`${move} ${task.uid}`}
        submit={warnings.length > 0 ? "Do it anyway" : move === "cancel" ? "Cancel task" : MOVES[move].label}
        onSubmit={confirm}
        onCancel={onClose}
      >
        <Field label={prompt} name="note" rows={3} required={isRequired} />
        {move === "block" && <Field label="Blocked by" name="blockedBy" />}
        <Field label="Why (intent)" name="intent" />
      </Form>
    </Modal>
  );
}

/** What a reviewer judges by. */
function Evidence({ id }: { id: number }): VNode | null {
  const { data } = useQuery("showTask", { id, limit: 1 });
  if (!data) return null;
  return (
    <div class="evidence">
      <Markdown text={data.task.note} />
      <Checklist task={data.task} list="acceptance" isFixed />
      <Commits commits={data.commits} />
    </div>
  );
}

async function send(write: Call, { task, move, warnings }: Moving, values: Values = {}): Promise<Outcome> {
  const input = {
    ...Object.fromEntries(Object.entries(values).filter(([, text]) => text.trim())),
    id: task.id,
  };
  const moved = await (move === "takeOver"
    ? write("claimTask", { ...input, takeOver: true }, task)
    : write(
        "moveTask",
        { ...input, from: task.status, to: MOVES[move].to, force: warnings.length > 0 },
        task,
      ));
  const take = async (): Promise<Outcome> => ({
    text: outcomeOfUndo(await write("undoMove", { id: task.id, movedAt: moved.task.updatedAt })),
  });
  return { text: outcomeOf(move, moved), offer: { label: "Undo", take } };
}
