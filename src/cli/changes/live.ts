import { isatty } from "node:tty";
import { follow } from "../../client/routines/follow";
import type { Session } from "../../client/session";
import { viewFields } from "../../commands/changes/view";
import { listTasks } from "../../commands/tasks/list";
import { integer, optional, readFields, toggle } from "../../input/fields";
import { toJson } from "../../lib/json";
import type { Task } from "../../model";
import { dashboardLines, displayOf, loadDashboard } from "../../monitor/dashboard";
import { runMonitor } from "../../monitor/run";
import { Terminal } from "../../monitor/terminal";
import { detectScreen } from "../../output/screen";
import { STDOUT, writeLines } from "../../output/stream";
import { command, type Report } from "../command";
import { layoutFields, listFields, taskView } from "../tasks/list";

const interval = optional(integer("ms", 1, 3_600_000), "The least time between refreshes (default 100)");
const DEFAULT_INTERVAL_MS = 100;

type Frame = Report & { data: { cursor: number } };

export const watch = command({
  summary: "Show the task list again whenever it changes",
  examples: ["pigeon watch", "pigeon watch --status pending --interval 500"],
  fields: { ...listFields, interval },
  async run({ args, session, json }): Promise<null> {
    const view = taskView(session.settings());
    const read = async (): Promise<Frame> => {
      const list = await session.call(listTasks, readFields(listTasks.input, args));
      const page = { items: list.tasks, sample: list.tasks, isFirst: true };
      return { data: withChosenKeys(list, session), lines: (screen) => view.lines(page, screen) };
    };
    await (isInteractive(json) ? redrawFrames : printFrames)({ ...liveOf({ args, session, json }), read });
    return null;
  },
});

export const monitor = command({
  summary: "Run an interactive dashboard of status, tasks and messages",
  examples: [
    "pigeon monitor --by andrew",
    "pigeon monitor --by codex --mentions-only --compact",
    "pigeon monitor --once",
  ],
  fields: {
    ...viewFields,
    hideStatus: optional(toggle, "Leave out the counts"),
    compact: optional(toggle, "One line for each task and message"),
    ...layoutFields,
    interval,
    once: optional(toggle, "Print one frame and exit"),
  },
  detectsNoAgent: true,
  async run({ args, session, json }): Promise<Report | null> {
    const settings = session.settings();
    const view = { ...args, by: settings.by.value ?? undefined };
    const display = displayOf(args, settings);
    const read = async (): Promise<Frame> => {
      const data = await loadDashboard(await session.client(), view);
      return {
        data: withChosenKeys(data, session),
        lines: (screen) => dashboardLines(data, display, screen),
      };
    };
    if (args.once) return read();
    const live = liveOf({ args, session, json });
    await (isInteractive(json) ? runMonitor({ ...live, view, display }) : printFrames({ ...live, read }));
    return null;
  },
});

interface Live {
  session: Session;
  json: boolean;
  stop: AbortController;
  intervalMs: number;
  read: () => Promise<Frame>;
}

function liveOf(call: { args: { interval?: number }; session: Session; json: boolean }): Omit<Live, "read"> {
  return { ...call, stop: call.session.keepRunning(), intervalMs: call.args.interval ?? DEFAULT_INTERVAL_MS };
}

function withChosenKeys(
  data: { tasks: Task[]; cursor: number },
  session: Session,
): Frame["data"] & { tasks: object[] } {
  const { toJson: pick } = taskView(session.settings());
  return pick ? { ...data, tasks: data.tasks.map(pick) } : data;
}

function isInteractive(json: boolean): boolean {
  return !json && isatty(0) && isatty(STDOUT) && process.env.TERM !== "dumb";
}

/** Prints a frame whenever it differs from the last, until the reader goes. */
async function printFrames({ session, json, stop, intervalMs, read }: Live): Promise<void> {
  const screen = { ...(await detectScreen()), now: null };
  let previous: string | undefined;
  const refresh = async (): Promise<number> => {
    const { data, lines } = await read();
    const text = json ? toJson({ ...data, cursor: undefined }) : lines(screen).join("\n");
    if (text !== previous) {
      const frame = json ? [toJson(data)] : previous === undefined ? [text] : ["", "---", text];
      if (!writeLines(STDOUT, frame)) stop.abort();
    }
    previous = text;
    return data.cursor;
  };
  await follow({ client: await session.client(), intervalMs, signal: stop.signal, refresh });
}

async function redrawFrames({ session, stop, intervalMs, read }: Live): Promise<void> {
  let frame = await read();
  let notice = "";
  const terminal = new Terminal({
    stop,
    style: (await detectScreen()).style,
    onKeys: (keys) => keys.some((key) => key.name === "q") && stop.abort(),
    draw: (screen, height) => {
      const lines = frame.lines(screen);
      const hidden = lines.length - (height - 1);
      const footer = notice || `${hidden > 0 ? `${hidden} more lines · ` : ""}q quit`;
      return { lines: [...lines.slice(0, height - 1), screen.style.dim(footer)] };
    },
  });
  session.onNotice = (text) => {
    notice = text;
    terminal.redraw();
  };
  const refresh = async (): Promise<number> => {
    frame = await read();
    session.onNotice("");
    return frame.data.cursor;
  };
  await terminal.hold(async () =>
    follow({ client: await session.client(), intervalMs, signal: stop.signal, refresh }),
  );
}
