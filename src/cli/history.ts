import { listActivity, showTask } from "../commands/history";
import { activityLog } from "../output/history";
import { taskDetail } from "../output/task-detail";
import { simpleCommand } from "./command";

export const show = simpleCommand(showTask, {
  examples: ["pigeon show 8", "pigeon show 8 --json"],
  positional: ["id"],
  lines: taskDetail,
});

export const log = simpleCommand(listActivity, {
  examples: ["pigeon log", "pigeon log --by codex --limit 50", "pigeon log --task 8"],
  lines: ({ events }, screen) => (events.length > 0 ? activityLog(events, screen) : ["No activity."]),
});
