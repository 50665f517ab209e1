import { search as searchQueue, wordsOf } from "../commands/search/search";
import { searchLines } from "../output/search";
import { command, type Report } from "./command";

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
