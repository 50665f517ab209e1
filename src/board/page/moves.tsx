/** Makes a move on the task as the person saw it, after asking whatever it needs. */

import type { ComponentChildren, VNode } from "preact";
import { moving, NOTE_QUESTIONS, RECENT, warningsOf } from "../../client/writes";
import { MOVE_NAMES, MOVES, type MoveName, STATES, type Status, type Task } from "../../model";
import { type Board, useBoard } from "./board";
import { Button, Dialog, Field, type Values } from "./forms";
import { Checklist, Commits, LatestComments } from "./task-parts";
import { Markdown } from "./text";
import { useQuery } from "./use-query";
import { useRetry } from "./use-retry";

/** The moves that this person can make on a task. */
export function movesOf({ status, claimedBy }: Task, name: string | null): MoveName[] {
  const isAnothers = STATES[status].held && claimedBy !== null && claimedBy !== name;
  return MOVE_NAMES.filter((move) => {
    const { key, from, to } = MOVES[move];
    if (!key || !from.includes(status)) return false;
    return move === "takeOver" ? isAnothers : to !== status && !(move === "claim" && isAnothers);
  });
}

/** The one among them that leads to a column, if any does. */
export function moveTo(task: Task, to: Status, name: string | null): MoveName | undefined {
  return movesOf(task, name).find((move) => MOVES[move].to === to && to !== task.status);
}

export function startMove({ name, attempt, show }: Board, task: Task, move: MoveName): void {
  const needsThought = warningsOf(task, move, name).length > 0 || NOTE_QUESTIONS[move] || move === "accept";
  if (needsThought) show(<MoveDialog task={task} move={move} />);
  else attempt(moving(task, move));
}

/** With `only`, those of them that are possible. */
export function MoveButtons(props: {
  task: Task;
  only?: readonly MoveName[];
  children?: ComponentChildren;
}): VNode {
  const { task, only = MOVE_NAMES } = props;
  const board = useBoard();
  const moves = movesOf(task, board.name).filter((move) => only.includes(move));
  return (
    <div class="actions start">
      {props.children}
      {moves.map((move) => (
        <Button key={move} onClick={() => startMove(board, task, move)}>
          {MOVES[move].label}
        </Button>
      ))}
    </div>
  );
}

function MoveDialog({ task: opened, move }: { task: Task; move: MoveName }): VNode {
  const { name } = useBoard();
  const [task, send] = useRetry(opened);
  const warnings = warningsOf(task, move, name);
  const { prompt = "Note", isRequired } = NOTE_QUESTIONS[move] ?? {};
  const confirm = (values: Values): Promise<void> => {
    const typed = Object.entries(values).filter(([, text]) => text.trim());
    return send(moving(task, move, warnings.length > 0), Object.fromEntries(typed));
  };
  return (
    <Dialog
      title={`${MOVES[move].label} #${task.id} ${task.title}`}
      warnings={warnings}
      draft={`${move} ${task.uid}`}
      submit={move === "cancel" ? "Cancel task" : MOVES[move].label}
      onSubmit={confirm}
    >
      {task.status === "review" && <Evidence id={task.id} />}
      <Field label={prompt} name="note" rows={3} required={isRequired} />
      {move === "block" && <Field name="blockedBy" />}
      <Field name="intent" />
    </Dialog>
  );
}

/** What a reviewer judges by. */
function Evidence({ id }: { id: number }): VNode | null {
  const { data } = useQuery("showTask", { id, limit: RECENT });
  if (!data) return null;
  return (
    <div class="evidence">
      <Markdown text={data.task.note} />
      <LatestComments history={data.history} />
      <Checklist task={data.task} list="acceptance" isFixed />
      <Commits commits={data.commits} />
    </div>
  );
}
