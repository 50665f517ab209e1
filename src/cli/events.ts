import { listActivity } from "../commands/events/log";
import { activityLog } from "../output/history";
import { simpleCommand } from "./command";

export const log = simpleCommand(listActivity, {
  examples: ["pigeon log", "pigeon log --by codex --limit 50", "pigeon log --task 8 --since 12h"],
  lines: ({ events }, screen) => (events.length > 0 ? activityLog(events, screen) : ["No activity."]),
});
