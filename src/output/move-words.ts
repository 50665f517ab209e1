/** What the board and the monitor say before and after a move. */

import type { Moved } from "../commands/tasks/apply-move";
import { idList, MOVES, type MoveName, type Task } from "../model";

/** The moves that ask for a note. */
export const NOTE_QUESTIONS: Partial<Record<MoveName, { prompt: string; isRequired?: true }>> = {
  block: { prompt: "What is in the way?", isRequired: true },
  submit: { prompt: "Note for the reviewer" },
  sendBack: { prompt: "What must change?", isRequired: true },
  cancel: { prompt: "Why is it dropped?" },
  takeOver: { prompt: "Note" },
};

export function warningsOf(task: Task, move: MoveName, by: string | null | undefined): string[] {
  const { id, claimedBy, waitingFor, childrenOpen } = task;
  const { guarded, to } = MOVES[move];
  const overrides =
    (guarded || move === "takeOver" || move === "cancel") && claimedBy !== null && claimedBy !== by;
  return [
    overrides && `#${id} is ${claimedBy}'s claim.`,
    to === "done" && waitingFor.length > 0 && `#${id} still waits for ${idList(waitingFor)}.`,
    to === "done" && childrenOpen > 0 && `#${id} still has open children.`,
  ].filter((warning) => warning !== false);
}

export function outcomeOf(move: MoveName, { task, overrode, freed = [] }: Moved): string {
  const made = `${MOVES[move].past} #${task.id}${overrode ? `, which was ${overrode}'s claim` : ""}.`;
  return freed.length > 0 ? `${made} Freed ${idList(freed.map(({ id }) => id))}.` : made;
}

export function outcomeOfUndo({ task }: Moved): string {
  return `#${task.id} is ${task.status} again.`;
}

export function outcomeOfRelease(name: string, released: readonly Task[]): string {
  return released.length > 0
    ? `Released ${idList(released.map(({ id }) => id))}.`
    : `${name} has no claim whose session is gone.`;
}
