import { listActivity, showTask } from "../commands/history";
import { activityLog, taskDetail } from "../output/history";
import { command, type Report } from "./command";

export const show = command({
  summary: showTask.summary,
  examples: ["pigeon show 8", "pigeon show 8 --json"],
  fields: showTask.input,
  positional: ["id"],
  async run({ args, session }): Promise<Report> {
    const data = await session.call(showTask, args);
    return { data, lines: (screen) => taskDetail(data.task, data.history, screen) };
  },
});

export const log = command({
  summary: listActivity.summary,
  examples: ["pigeon log", "pigeon log --by codex --limit 50", "pigeon log --task 8"],
  fields: listActivity.input,
  async run({ args, session }): Promise<Report> {
    const data = await session.call(listActivity, args);
    return {
      data,
      lines: (screen) => (data.events.length > 0 ? activityLog(data.events, screen) : ["No activity."]),
    };
  },
});
