import { MOVES } from "../model";
import { labelLines } from "../output/labels";
import { messageBlock } from "../output/messages";
import type { Screen } from "../output/screen";
import { reviewDetail, taskDetail } from "../output/task-detail";
import { countLines } from "../output/tasks";
import { flow, oneLine, pad, splitToWidth, truncate, widthOf, wrap } from "../output/text";
import { FORCEABLE, TASK_KEYS } from "./actions";
import { editorWindow } from "./editor";
import { paneLines, rule } from "./panes";
import { describeScope } from "./scope";
import { isShown, type Pane, type State, secondPane, taskOnShow } from "./state";
import type { Picture } from "./terminal";
import type { Extent } from "./update";

const SIDE_BY_SIDE_FROM = 140;
const NOTICE_LINES = 4;
const MOVE_KEYS = FORCEABLE.map((move) => MOVES[move].key);
const HELP = [
  ["↑ k  ↓ j", "move"],
  ["g  G", "top, bottom"],
  ["PgUp PgDn", "page"],
  ["tab", "switch pane"],
  ["enter", "detail"],
  ["esc ⌫ ←", "back"],
  ["i", "inbox"],
  ["w", "agents"],
  ["+", "add task"],
  ...Object.entries(TASK_KEYS).map(([key, { help }]) => [key, help] as const),
  [MOVE_KEYS.join("  ").toUpperCase(), `force ${MOVE_KEYS.join(", ")}`],
  ["1-9", "tick a step"],
  ["[  ]", "parent, children"],
  ["U", "undo"],
  ["/", "search"],
  ["l", "label progress"],
  ["n", "new message"],
  ["e", "reply"],
  ["a", "ack message"],
  ["z", "resolve message"],
  ["t  m  s", "toggle sections"],
  ["p", "pause refresh"],
  ["f", "refresh now"],
  ["h", "toggle help"],
  ["q", "quit"],
] as const;
const HINTS = {
  tasks: [
    ...FORCEABLE.map((move) => `${MOVES[move].key} ${move}`),
    "enter detail",
    "tab messages",
    "+ add",
    "o comment",
    "w agents",
    "n new message",
  ],
  messages: ["a ack", "z resolve", "e reply", "n new", "enter detail", "tab tasks"],
  agents: ["r release if gone", "enter its task", "w close", "tab tasks"],
};
const REVIEW_HINTS = ["y accept", "u send back"];

export function draw(state: State, screen: Screen, height: number): Picture {
  const prompt = promptLines(state, screen);
  // A long notice covers the counts, so that the rows beneath stay where they are.
  const status = statusLines(state, screen).slice(prompt.lines.length - 1);
  const head = [controlBar(state, screen), ...prompt.lines, ...status];
  const body = bodyLines(state, screen, Math.max(0, height - head.length));
  return { lines: [...head, ...body].map((line) => clip(line, screen.width)), cursor: prompt.cursor };
}

export function extentOf(state: State, screen: Screen, height: number): Extent {
  const room = height - 3 - statusLines(state, screen).length;
  return {
    page: Math.max(1, Math.floor(room / 2)),
    maxScroll: Math.max(0, (overlay(state, screen)?.lines.length ?? 0) - room),
  };
}

function controlBar(state: State, { width, style }: Screen): string {
  const [mode, hints] = modeOf(state);
  const badge =
    style.inverse(style.bold(` ${mode} `)) + (state.paused ? style.inverse(style.yellow(" PAUSED ")) : "");
  const always = state.draft ? "" : "h help  q quit";
  const room = width - widthOf(badge) - always.length - 3;
  return pad(`${badge} ${flow(hints, "  ", room)[0]}`, width - always.length) + style.dim(always);
}

function modeOf(state: State): [mode: string, hints: string[]] {
  const { draft } = state;
  if (draft)
    return [
      draft.question?.mode ?? "SEARCH",
      draft.question?.field === "body"
        ? ["enter send", "esc cancel", "@name mentions"]
        : ["enter go", "esc cancel"],
    ];
  if (state.page) return [state.page.toUpperCase(), ["esc back"]];
  const hints = [
    ...(taskOnShow(state)?.status === "review" ? REVIEW_HINTS : []),
    ...HINTS[state.detail?.pane ?? state.pane],
  ];
  if (state.detail) return ["DETAIL", ["esc back", "↑↓ scroll", ...hints.slice(0, 3)]];
  if (!state.scope) return ["BROWSE", hints];
  return [state.scope.of === "search" ? "FOUND" : state.scope.of.toUpperCase(), ["esc back", ...hints]];
}

/** Beneath the control bar: what is being typed, else the outcome of the last action. */
function promptLines(
  { draft, notice, scope }: State,
  { width, style }: Screen,
): { lines: string[]; cursor?: Picture["cursor"] } {
  if (notice) {
    const lines = wrap(oneLine(notice.text), width);
    const shown =
      lines.length > NOTICE_LINES
        ? [...lines.slice(0, NOTICE_LINES - 1), truncate(lines.slice(NOTICE_LINES - 1).join(" "), width)]
        : lines;
    return { lines: shown.map(style[notice.failed ? "red" : "green"]) };
  }
  if (!draft) return { lines: [scope ? style.cyan(truncate(oneLine(describeScope(scope)), width)) : ""] };
  const label = `${truncate(oneLine(draft.question?.prompt ?? "Search"), width / 2)} › `;
  const { text, caret } = editorWindow(draft.editor, width - widthOf(label));
  return { lines: [style.cyan(label) + text], cursor: { row: 1, column: widthOf(label) + caret } };
}

function statusLines({ data, display }: State, screen: Screen): string[] {
  if (!display.shown.status) return [];
  const inbox =
    data.waiting > 0 ? [screen.style.bold(screen.style.yellow(`${data.waiting} in inbox (i)`))] : [];
  const counts = flow([...inbox, ...countLines(data, screen)], screen.style.dim(" · "), screen.width);
  const place = oneLine(`${display.reader ? `${display.reader} · ` : ""}${display.place}`);
  const [only = ""] = counts;
  if (counts.length === 1 && widthOf(`${only}  ${place}`) <= screen.width) {
    return [pad(only, screen.width - widthOf(place)) + screen.style.dim(place)];
  }
  return display.compact ? counts : [...counts, screen.style.dim(truncate(place, screen.width))];
}

function bodyLines(state: State, screen: Screen, height: number): string[] {
  const page = overlay(state, screen);
  if (page) {
    const top = Math.max(0, Math.min(state.scroll, page.lines.length - height + 1));
    const below = page.lines.length - top - height + 1;
    const title = below > 0 ? `${page.title} · ${below} more ↓` : page.title;
    return [rule(title, true, screen), ...page.lines.slice(top, top + height - 1)];
  }
  const pane = (name: Pane, width: number, rows: number): string[] => {
    const lines = paneLines(state, name, { ...screen, width }, rows);
    return Array.from({ length: rows }, (_, row) => clip(lines[row] ?? "", width));
  };
  const second = secondPane(state);
  const [hasTasks, hasSecond] = [isShown(state, "tasks"), isShown(state, second)];
  if (!hasTasks && !hasSecond) return [screen.style.dim("Press t for tasks or m for messages.")];
  if (!hasTasks || !hasSecond) return pane(hasTasks ? "tasks" : second, screen.width, height);
  if (screen.width < SIDE_BY_SIDE_FROM) {
    const taskRows = Math.min(height, Math.ceil(height * 0.6));
    return [...pane("tasks", screen.width, taskRows), ...pane(second, screen.width, height - taskRows)];
  }
  const left = Math.floor(screen.width * 0.64);
  const right = pane(second, screen.width - left - 3, height);
  return pane("tasks", left, height).map(
    (line, row) => `${pad(line, left)} ${screen.style.dim("│")} ${right[row]}`,
  );
}

/** What covers the panes, if anything. A URL wider than the screen continues on the next line. */
function overlay(state: State, screen: Screen): { title: string; lines: string[] } | null {
  const { detail } = state;
  if (state.page === "labels") return { title: "Labels", lines: labelLines(state.labels, screen) };
  if (state.page === "help") {
    const entries = HELP.map(([keys, action]) => pad(` ${pad(screen.style.cyan(keys), 11)}${action}`, 29));
    return { title: "Keys", lines: flow(entries, "", Math.min(screen.width, 87)) };
  }
  if (!detail) return null;
  const [title, lines] =
    detail.pane === "messages"
      ? [`Message #${detail.message.id}`, messageBlock(detail.message, state.display.reader, screen)]
      : [
          `Task #${detail.id}`,
          detail.loaded
            ? (detail.loaded.task.status === "review" ? reviewDetail : taskDetail)(detail.loaded, screen)
            : [],
        ];
  const fold = (line: string): string[] =>
    widthOf(line) > screen.width ? splitToWidth(Bun.stripANSI(line).trim(), screen.width) : [line];
  return { title, lines: lines.flatMap(fold) };
}

function clip(line: string, width: number): string {
  return widthOf(line) > width ? truncate(Bun.stripANSI(line), width) : line;
}
