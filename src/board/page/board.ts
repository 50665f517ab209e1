import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { MoveName, Task } from "../../model";
import type { Call } from "./api";
import type { Editing } from "./task-form";

/** What every part of the page may know and do. */
export interface Board {
  /** Who the person acts as. Null until they have been asked. */
  name: string | null;
  /** Goes up whenever the queue may have changed. */
  version: number;
  isLive: boolean;
  /** Asks for the name first, if there is none yet. */
  write: Call;
  /** Asks whatever the move needs, and offers to undo it. */
  move(task: Task, move: MoveName): void;
  /** Shows a task's detail, or none. */
  open(id: number | null): void;
  edit(editing: Editing): void;
  askName(): Promise<string>;
  /** Runs an action that has no form of its own, and shows how it went. */
  attempt(action: () => Promise<Outcome | null>): Promise<void>;
}

export interface Outcome {
  text: string;
  failed?: boolean;
  offer?: { label: string; take: () => Promise<Outcome | null> };
}

export const BoardContext = createContext<Board | null>(null);

export function useBoard(): Board {
  return useContext(BoardContext) as Board;
}
