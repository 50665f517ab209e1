import { listLabels } from "../../commands/tasks/labels";
import { labelLines } from "../../output/labels";
import { simpleCommand } from "../command";

export const labels = simpleCommand(listLabels, {
  examples: ["pigeon labels"],
  lines: (data, screen) => labelLines(data.labels, screen),
});
