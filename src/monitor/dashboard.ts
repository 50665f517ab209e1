import { messageFiltersOf, type View } from "../commands/changes/view";
import type { Client } from "../commands/client";
import { listMessages } from "../commands/messages/messages";
import { type QueueStatus, queueStatus } from "../commands/queue/status";
import { listTasks, taskFilters } from "../commands/tasks/list";
import { placeOf, type Settings } from "../config/settings";
import type { Message } from "../db/schema/messages";
import { readFields } from "../input/fields";
import type { Column } from "../input/task-fields";
import { isUnread, type Task } from "../model";
import { correspondents, messageList } from "../output/messages";
import type { Screen } from "../output/screen";
import { countLines, type ListLayout, taskList } from "../output/tasks";
import { oneLine, truncate, widthOf } from "../output/text";

export interface Dashboard extends QueueStatus {
  tasks: Task[];
  messages: Message[];
}

export type Section = "status" | "tasks" | "messages";

export interface Display {
  /** The queue's path or the server's address. */
  place: string;
  reader: string | null;
  compact: boolean;
  layout: ListLayout;
  shown: Record<Section, boolean>;
}

const NEWEST_MESSAGES = 500;
const COMPACT_COLUMNS: Column[] = ["id", "status", "title", "claimedBy"];
const FULL_COLUMNS: Column[] = [
  "id",
  "status",
  "title",
  "claimedBy",
  "priority",
  "url",
  "labels",
  "updatedAt",
];

export async function loadDashboard(client: Client, view: View): Promise<Dashboard> {
  const messageFilters = { ...messageFiltersOf(view), limit: NEWEST_MESSAGES };
  const status = await client.call(queueStatus, { by: view.by });
  const [{ tasks }, { messages }] = await Promise.all([
    view.hideTasks ? { tasks: [] } : client.call(listTasks, readFields(taskFilters, view)),
    view.hideMessages ? { messages: [] } : client.call(listMessages, messageFilters),
  ]);
  return { ...status, tasks, messages };
}

export function displayOf(
  flags: View & { compact?: boolean; hideStatus?: boolean },
  settings: Settings,
): Display {
  const compact = flags.compact ?? false;
  const { columns, output } = settings;
  return {
    place: placeOf(settings),
    reader: settings.by.value,
    compact,
    layout: {
      columns: columns.source === "default" ? (compact ? COMPACT_COLUMNS : FULL_COLUMNS) : columns.value,
      output: compact && output.source !== "flag" ? "table" : output.value,
      isDefault: columns.source === "default" && !compact,
    },
    shown: { status: !flags.hideStatus, tasks: !flags.hideTasks, messages: !flags.hideMessages },
  };
}

/** The dashboard as plain text, for `--once` and for pipes. */
export function dashboardLines(data: Dashboard, display: Display, screen: Screen): string[] {
  const { shown, compact, reader } = display;
  const section = (heading: string, lines: string[]): string[] => [screen.style.bold(heading), ...lines];
  const messages =
    compact && data.messages.length > 0
      ? data.messages.map((message) => messageRow(message, reader, screen))
      : messageList(data.messages, reader, screen);
  const sections = [
    shown.status && section("Status", [oneLine(display.place), ...countLines(data, screen)]),
    shown.tasks &&
      section("Tasks", data.tasks.length > 0 ? taskList(data.tasks, display.layout, screen) : ["No tasks."]),
    shown.messages && section("Messages", messages),
  ].filter((lines) => lines !== false);
  return sections.flatMap((lines, index) => (index > 0 && !compact ? ["", ...lines] : lines));
}

export function messageRow(message: Message, reader: string | null, screen: Screen): string {
  const { style } = screen;
  const mark = message.resolvedAt ? style.dim(" ✓") : isUnread(message, reader) ? style.yellow(" ●") : "  ";
  const lead = `${style.bold(`#${message.id}`)}${mark} ${style.cyan(truncate(correspondents(message), screen.width / 3))}  `;
  return lead + truncate(oneLine(message.body), screen.width - widthOf(lead));
}
