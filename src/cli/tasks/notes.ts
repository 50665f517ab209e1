import { addComment, planCard } from "../../commands/tasks/notes";
import { headline } from "../../output/tasks";
import { simpleCommand } from "../command";

export const comment = simpleCommand(addComment, {
  examples: ['pigeon comment 8 "Reproduced on Linux only" --by codex'],
  positional: ["id", "text"],
  lines: ({ task }, screen) => headline("Commented on", task, screen),
});

export const plan = simpleCommand(planCard, {
  examples: ['pigeon plan 8 --step "Reproduce it" --step "Fix the parser" --accept "CI passes twice"'],
  positional: ["id"],
  lines: ({ task }, screen) => headline("Planned", task, screen),
});
