import { limitOfLog, listActivity } from "../commands/events/log";
import { activityLog } from "../output/history";
import { command } from "./command";
import { printList } from "./long-list";

export const log = command({
  summary: listActivity.summary,
  examples: ["pigeon log", "pigeon log --by codex --limit 50", "pigeon log --task 8 --since 12h"],
  fields: listActivity.input,
  run: ({ args, session, json }) =>
    printList({
      session,
      json,
      listing: listActivity,
      input: { ...args, limit: limitOfLog(args) },
      view: {
        lines: ({ items }, screen) => (items.length > 0 ? activityLog(items, screen) : ["No activity."]),
      },
    }),
});
