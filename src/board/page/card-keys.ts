/** The keys of a focused card. The focus follows a card only through a move that these keys made. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { TaskColumn } from "../../commands/changes/columns";
import { MOVES, STATES, type Status, type Task } from "../../model";
import { useBoard } from "./board";
import { movesOf, moveTo, startMove } from "./moves";

const STEPS: Record<string, [columns: number, rows: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** Long enough for the write and the reload, and too short for the person to have turned to something else. */
const FOLLOW_MS = 1500;

export function useCardKeys(
  columns: readonly TaskColumn[],
  cardAt: (event: Event) => Task | undefined,
): (event: KeyboardEvent) => void {
  const board = useBoard();
  const followed = useRef<{ id: number; to: Status; until: number } | null>(null);
  useLayoutEffect(() => {
    const { id, to, until = 0 } = followed.current ?? {};
    const isFree = document.activeElement === document.body && !document.querySelector("dialog, .detail");
    const hasArrived = columns.some(
      ({ status, tasks }) => status === to && tasks.some((card) => card.id === id),
    );
    if (hasArrived && isFree && Date.now() < until) focusCard(id);
    if (hasArrived) followed.current = null;
  }, [columns]);

  return (event) => {
    const [card, step] = [cardAt(event), STEPS[event.key]];
    if (!card || event.ctrlKey || event.metaKey || event.altKey) return;
    const column = columns.findIndex(({ status }) => status === card.status);
    if (step && !event.shiftKey) {
      event.preventDefault();
      return focusCard(neighbour(columns, column, columns[column]?.tasks.indexOf(card) ?? 0, step)?.id);
    }
    // The only way out of a closed column is back to the first, and `d` on a review accepts it.
    const beside =
      step &&
      (!STATES[card.status].active && step[0] < 0 ? MOVES.reopen.to : columns[column + step[0]]?.status);
    const to = event.key === MOVES.done.key ? MOVES.done.to : beside;
    const chosen = to
      ? moveTo(card, to, board.name)
      : movesOf(card, board.name).find((move) => MOVES[move].key === event.key);
    if (!chosen) return;
    event.preventDefault();
    if (event.repeat || !isOnShow(event.target as Element)) return;
    followed.current = { id: card.id, to: MOVES[chosen].to, until: Date.now() + FOLLOW_MS };
    startMove(board, card, chosen);
  };
}

function focusCard(id: number | undefined): void {
  document.querySelector<HTMLElement>(`[data-id="${id}"] button`)?.focus();
}

/** False for one that has been scrolled away, or is under the detail. */
function isOnShow(element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

/** Sideways, it passes over empty columns. */
function neighbour(
  columns: readonly TaskColumn[],
  column: number,
  row: number,
  [across, down]: [number, number],
): Task | undefined {
  const cards = columns[column + across]?.tasks;
  if (across === 0) return cards?.[row + down];
  return cards && (cards[row] ?? cards.at(-1) ?? neighbour(columns, column + across, row, [across, 0]));
}
