import { createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Write } from "../../client/writes";

/** What every part of the page may know and do. */
export interface Board {
  /** Who the person acts as. Null until they have been asked. */
  name: string | null;
  /** Goes up whenever the queue may have changed. */
  version: number;
  isLive: boolean;
  askName(): void;
  /** Makes a write with what a form holds, and leaves a refusal to that form. */
  send(write: Write, fields?: object): Promise<void>;
  /** Makes a write that has no form, and shows any refusal. */
  attempt(write: Write): void;
  /** Says why something was not done. */
  tell(problem: string): void;
  /** Shows a task's detail, or none. */
  open(id: number | null): void;
  /** Shows a dialog, or none. */
  show(dialog: VNode | null): void;
}

export const BoardContext = createContext<Board | null>(null);

export function useBoard(): Board {
  return useContext(BoardContext) as Board;
}
