import { showTask } from "../../commands/tasks/show";
import { taskDetail } from "../../output/task-detail";
import { simpleCommand } from "../command";

export const show = simpleCommand(showTask, {
  examples: ["pigeon show 8", "pigeon show 8 --json"],
  positional: ["id"],
  lines: taskDetail,
});
