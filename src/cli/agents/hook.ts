import { answerHook } from "../../agents/hook";
import { choice, optional, required, toggle } from "../../input/fields";
import { toJson } from "../../lib/json";
import { AGENT_NAMES } from "../../model";
import { STDOUT, tryWrite } from "../../output/stream";
import { command } from "../command";

export const hook = command({
  summary: "Answer a coding agent's hook event on stdin; `setup` makes agents call it",
  examples: ["pigeon hook claude"],
  fields: {
    agent: required(choice(AGENT_NAMES), "claude, codex or gemini"),
    ifSetUp: optional(toggle, "Do nothing unless `setup` has connected this agent to this project"),
  },
  positional: ["agent"],
  detectsNoAgent: true,
  async run({ args }): Promise<null> {
    const reply = await answerHook(args.agent, Bun.stdin.text(), args.ifSetUp ?? false);
    if (reply) tryWrite(STDOUT, `${toJson(reply)}\n`);
    return null;
  },
});
