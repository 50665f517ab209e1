import type { SearchResults } from "../commands/search/search";
import type { Passage } from "../commands/search/sources";
import { fold } from "../commands/search/text-index";
import { paint } from "./cells";
import { correspondents } from "./messages";
import type { Screen } from "./screen";
import { hang, oneLine, pad, widthOf, wrap } from "./text";

export function searchLines(results: SearchResults, words: readonly string[], screen: Screen): string[] {
  const { style } = screen;
  const mark = highlighter(words, screen);
  const entry = (lead: string, title: string, match?: Passage): string[] => [
    ...hang(lead, wrap(oneLine(title), screen.width - widthOf(lead)).map(mark)),
    ...(match
      ? hang("    ", wrap(oneLine(`${match.field}: ${match.text}`), screen.width - 4).map(mark))
      : []),
  ];
  const lines = [
    ...results.tasks.flatMap((task) =>
      entry(
        `${style.bold(`#${task.id}`)}  ${paint(pad(task.status, 7), task, "status", screen)}  `,
        task.title,
        task.match.field === "title" ? undefined : task.match,
      ),
    ),
    ...results.messages.flatMap((message) =>
      entry(`${style.bold(`message #${message.id}`)}  `, `${correspondents(message)}: ${message.match.text}`),
    ),
    ...results.decisions.flatMap(({ id, supersededBy, match }) =>
      entry(`${style.bold(`decision ${id}`)}  `, `${supersededBy ? "(superseded) " : ""}${match.text}`),
    ),
  ];
  if (results.more) lines.push(style.dim("There are older matches; raise --limit."));
  return lines.length > 0 ? lines : ["No matches."];
}

function highlighter(words: readonly string[], { style }: Screen): (line: string) => string {
  const pattern = new RegExp(
    words
      .slice(0, 20)
      .map((word) => RegExp.escape(word.slice(0, 200)))
      .join("|"),
    "gi",
  );
  return (line) => {
    // The words are folded, so they are sought in the folded line, where that keeps every place.
    const folded = fold(line);
    const sought = folded.length === line.length ? folded : line;
    let [marked, end] = ["", 0];
    for (const { index, 0: found } of sought.matchAll(pattern)) {
      marked += line.slice(end, index) + style.bold(style.yellow(line.slice(index, index + found.length)));
      end = index + found.length;
    }
    return marked + line.slice(end);
  };
}
