/** Makes a move on the task as the person saw it, after asking whatever it needs. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { toFailure } from "../../errors";
import { idList, MOVE_NAMES, MOVES, type MoveName, STATES, type Task } from "../../model";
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

/** The moves that always ask, with the label of their note and whether it is needed. */
const QUESTIONS: Partial<Record<MoveName, [label: string, required: boolean]>> = {
  block: ["What is in the way?", true],
  submit: ["What should the reviewer know?", false],
  accept: ["Note", false],
  sendBack: ["What must change?", true],
  cancel: ["Why is it dropped?", false],
};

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
  if (moving.warnings.length === 0 && !QUESTIONS[move]) {
    try {
      return await send(write, moving);
    } catch (error) {
      const { needs, message } = toFailure(error);
      if (!needs) throw error;
      if (needs.includes("force")) moving.warnings.push(message);
    }
  }
  ask(moving);
  return null;
}

export function MoveForm({ onClose, ...opened }: Moving & { onClose: () => void }): VNode {
  const { write, attempt, name } = useBoard();
  const [moving, setMoving] = useState<Moving>(opened);
  const { task, move, warnings } = moving;
  const [label, required] = QUESTIONS[move] ?? ["Note", false];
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
        submit={warnings.length > 0 ? "Do it anyway" : MOVES[move].label}
        onSubmit={confirm}
        onCancel={onClose}
      >
        <Field label={label} name="note" rows={3} required={required} />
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

function warningsOf(task: Task, move: MoveName, by: string | null): string[] {
  const { id, claimedBy, waitingFor, childrenOpen } = task;
  const { guarded, to } = MOVES[move];
  const overrides = (guarded || move === "takeOver") && claimedBy !== null && claimedBy !== by;
  return [
    overrides && `#${id} is ${claimedBy}'s claim.`,
    to === "done" && waitingFor.length > 0 && `#${id} still waits for ${idList(waitingFor)}.`,
    to === "done" && childrenOpen > 0 && `#${id} still has open children.`,
  ].filter((warning) => warning !== false);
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
  const take = async (): Promise<Outcome> => {
    const { status } = (await write("undoMove", { id: task.id, movedAt: moved.task.updatedAt })).task;
    return { text: `#${task.id} is ${status} again.` };
  };
  return { text: `${MOVES[move].past} #${task.id}.`, offer: { label: "Undo", take } };
}
