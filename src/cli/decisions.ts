import { addDecision, listDecisions } from "../commands/decisions/decisions";
import { decisionList } from "../output/handoffs";
import { group, simpleCommand } from "./command";

export const decision = group("Record and list decisions", {
  add: simpleCommand(addDecision, {
    examples: [
      'pigeon decision add "Store tokens hashed" --task 8',
      'pigeon decision add "Use argon2id" --supersedes 1',
    ],
    positional: ["text"],
    lines: (data) => [`Recorded decision ${data.decision.id}`],
  }),
  list: simpleCommand(listDecisions, {
    examples: ["pigeon decision list"],
    lines: (data, screen) => decisionList(data.decisions, screen),
  }),
});
