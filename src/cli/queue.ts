import { queueFileAt } from "../client/local";
import { initQueue, queueStatus } from "../commands/queue/status";
import { remoteOf } from "../config/settings";
import { optional, toggle } from "../input/fields";
import { by } from "../input/values";
import { hasBytes } from "../lib/file-system";
import { type Fact, factLines } from "../output/facts";
import type { Screen } from "../output/screen";
import { originOf, pathFacts, remoteFact, shownConfig } from "../output/settings";
import { notify } from "../output/stream";
import { countLines } from "../output/tasks";
import { oneLine } from "../output/text";
import { command, type Report } from "./command";

export const status = command({
  summary: queueStatus.summary,
  examples: ["pigeon status", "pigeon status --by codex --json"],
  fields: queueStatus.input,
  async run({ args, session }): Promise<Report> {
    const remote = remoteOf(session.settings());
    const data = { ...(await session.call(queueStatus, args)), remote };
    const remark = remote ? `at ${remote}` : hasBytes(data.db) ? undefined : "not created yet";
    const lines = (screen: Screen): string[] => [
      ...factLines([["Queue", data.db, remark]], screen),
      ...countLines(data, screen),
    ];
    return { data, lines };
  },
});

export const init = command({
  summary: initQueue.summary,
  examples: ["pigeon init", "pigeon init --fresh"],
  fields: { fresh: optional(toggle, "Start again with an empty queue, keeping the old one as a backup") },
  async run({ args, session }): Promise<Report> {
    const replaced = args.fresh ? await (await import("./transfer/backups")).startAfresh(session) : null;
    const data = {
      ...(await session.call(initQueue, {})),
      remote: remoteOf(session.settings()),
      ...replaced,
    };
    const kept = replaced?.previous ? [`The old queue is kept at ${replaced.previous}`] : [];
    return { data, lines: () => [`Queue ready at ${data.remote ?? data.db}`, ...kept].map(oneLine) };
  },
});

export const whoami = command({
  summary: "Show your name, the queue and the remote, and where each came from",
  examples: ["pigeon whoami", "PIGEON_BY=claude pigeon whoami"],
  fields: { by },
  async run({ session }): Promise<Report> {
    const settings = session.settings();
    queueFileAt(settings, notify).bringBack();
    const data = {
      by: settings.by.value,
      source: settings.by.source,
      db: settings.db.value,
      dbOrigin: settings.db.origin,
      remote: remoteOf(settings),
      config: shownConfig(settings),
    };
    const name: Fact = data.by
      ? ["Name", data.by, originOf(settings.by)]
      : ["Name", "none", "set one with `pigeon config --by NAME`"];
    return {
      data,
      lines: (screen) => factLines([name, remoteFact(settings), ...pathFacts(settings, data.remote)], screen),
    };
  },
});
