import { listLabels } from "../commands/labels";
import { search as searchQueue, wordsOf } from "../commands/search";
import { labelLines } from "../output/labels";
import { searchLines } from "../output/search";
import { command, type Report, simpleCommand } from "./command";

export const search = command({
  summary: searchQueue.summary,
  examples: ['pigeon search "login timeout"', "pigeon search --limit 5 -- --no-verify"],
  fields: searchQueue.input,
  positional: ["text"],
  async run({ args, session }): Promise<Report> {
    const data = await session.call(searchQueue, args);
    return { data, lines: (screen) => searchLines(data, wordsOf(args.text), screen) };
  },
});

export const labels = simpleCommand(listLabels, {
  examples: ["pigeon labels"],
  lines: (data, screen) => labelLines(data.labels, screen),
});
