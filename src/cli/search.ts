import { search as searchQueue, wordsOf } from "../commands/search/search";
import { searchLines } from "../output/search";
import { simpleCommand } from "./command";

export const search = simpleCommand(searchQueue, {
  examples: [
    'pigeon search "login timeout"',
    "pigeon search cafe --status active --label ui",
    "pigeon search --limit 5 -- --no-verify",
  ],
  positional: ["text"],
  lines: (data, screen, { args }) => searchLines(data, wordsOf(args.text), screen),
});
