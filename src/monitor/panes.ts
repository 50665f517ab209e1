import { agentLines } from "../output/agents";
import { messageBlock } from "../output/messages";
import type { Screen } from "../output/screen";
import { taskGrid } from "../output/task-table";
import { columnsFor, filledColumns, taskBlock } from "../output/tasks";
import { pad, truncate, widthOf } from "../output/text";
import { messageRow } from "./dashboard";
import { type Pane, type State, selected } from "./state";

const GUTTER = 2;
const PREVIEW_LINES = 4;
const PREVIEW_CHARACTERS = 1000;

const PANES = {
  tasks: { title: "Tasks", empty: "No tasks. Press + to add one.", blocks: taskBlocks },
  messages: { title: "Messages", empty: "No messages. Press n to write one.", blocks: messageBlocks },
  agents: { title: "Agents", empty: "Nobody is working.", blocks: agentBlocks },
};

/** A heading and `height - 1` lines. Only the records near the selection are rendered. */
export function paneLines(state: State, pane: Pane, screen: Screen, height: number): string[] {
  const total = state.data[pane].length;
  const row = Math.min(state.selection[pane].row, total - 1);
  const current = selected(state, pane);
  const title = `${PANES[pane].title} ${current ? `${row + 1}/` : ""}${total}`;
  const heading = rule(title, state.pane === pane, screen);
  if (total === 0) {
    return [heading, `  ${screen.style.dim(PANES[pane].empty)}`].slice(0, height);
  }

  const first = Math.max(0, row - height);
  const inner = { ...screen, width: screen.width - GUTTER };
  const { header, blocks } = PANES[pane].blocks(state, first, row + height, inner, height);
  const lines = blocks.flatMap((block, index) =>
    block.map((line, offset) => {
      if (!current || first + index !== row || !line) return `  ${line}`;
      return offset > 0 ? `  ${line}` : screen.style.inverse(pad(`› ${Bun.stripANSI(line)}`, screen.width));
    }),
  );
  const room = height - 1 - header.length;
  const start = blocks.slice(0, row - first).flat().length;
  const centred = start - Math.max(0, Math.floor((room - (blocks[row - first]?.length ?? 1)) / 2));
  const top = Math.max(0, Math.min(centred, lines.length - room));
  return [heading, ...header.map((line) => `  ${line}`), ...lines.slice(top, top + room)].slice(0, height);
}

export function rule(title: string, focused: boolean, { width, style }: Screen): string {
  const label = truncate(title, width - 4);
  const line = "─".repeat(Math.max(0, width - widthOf(label) - 3));
  return `${style.dim("─")} ${focused ? style.bold(style.cyan(label)) : style.dim(label)} ${style.dim(line)}`;
}

interface Blocks {
  header: string[];
  blocks: string[][];
}

function taskBlocks(state: State, from: number, to: number, screen: Screen): Blocks {
  const { layout } = state.display;
  const tasks = state.data.tasks.slice(from, to);
  const columns = columnsFor(state.data.tasks, layout);
  if (layout.output === "normal") {
    const blocks = tasks.map((task) =>
      taskBlock(
        {
          ...task,
          description: task.description && preview(task.description),
          note: task.note && preview(task.note),
        },
        columns,
        screen,
      ),
    );
    return { header: [], blocks: blocks.map((block) => [...block.slice(0, 2 * PREVIEW_LINES), ""]) };
  }
  // What does not fit the row is left to the detail view.
  const { header, rows } = taskGrid(tasks, filledColumns(state.data.tasks, columns), screen);
  return { header: [header], blocks: rows.map((line) => [line]) };
}

function messageBlocks(state: State, from: number, to: number, screen: Screen, height: number): Blocks {
  const { reader, compact } = state.display;
  const blocks = state.data.messages.slice(from, to).map((whole) => {
    const message = { ...whole, body: preview(whole.body) };
    if (compact || height < 10) return [messageRow(message, reader, screen)];
    const block = messageBlock(message, reader, screen);
    return [...block.slice(0, PREVIEW_LINES), block.length > PREVIEW_LINES ? screen.style.dim("    …") : ""];
  });
  return { header: [], blocks };
}

function agentBlocks(state: State, from: number, to: number, screen: Screen): Blocks {
  const blocks = state.data.agents
    .slice(from, to)
    .map((agent) => agentLines([{ ...agent, worktree: null }], screen).slice(0, PREVIEW_LINES));
  return { header: [], blocks };
}

function preview(text: string): string {
  return text.slice(0, PREVIEW_CHARACTERS);
}
