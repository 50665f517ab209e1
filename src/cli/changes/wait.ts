import { waitForChanges } from "../../client/routines/wait";
import { optional, toggle } from "../../input/fields";
import { activityLog } from "../../output/history";
import { command, type Report } from "../command";

export const wait = command({
  summary: waitForChanges.summary,
  examples: [
    "pigeon wait --by codex --timeout 300000",
    "pigeon wait --by codex --mentions-only --hide-tasks",
    "pigeon wait --task 8",
    "pigeon wait --since 42 --json",
  ],
  fields: {
    ...waitForChanges.input,
    hideStatus: optional(toggle, "As in monitor; the counts alone never wake it"),
  },
  async run({ args: { hideStatus, ...view }, session }): Promise<Report> {
    const data = await session.perform(waitForChanges, view, session.keepRunning().signal);
    return {
      data,
      lines: (screen) => [...activityLog(data.changes, screen), screen.style.dim(`cursor ${data.cursor}`)],
    };
  },
});
