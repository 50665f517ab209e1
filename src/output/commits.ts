import type { Commit } from "../db/schema/commits";
import type { Screen } from "./screen";
import { bullets, oneLine, wrap } from "./text";

export function linkLines(linked: readonly Commit[], screen: Screen): string[] {
  const line = ({ hash, taskId, subject }: Commit): string[] =>
    wrap(oneLine(`Linked ${hash.slice(0, 7)} to #${taskId}: ${subject}`), screen.width);
  return linked.length > 0 ? linked.flatMap(line) : ["No new commits mention a task."];
}

export function commitLines(commits: readonly Commit[], screen: Screen): string[] {
  const hashOf = (index: number): string => `${screen.style.yellow(commits[index]?.hash.slice(0, 7) ?? "")} `;
  return bullets(
    commits.map(({ subject, author }) => `${subject} (${author})`),
    hashOf,
    screen.width,
  );
}
