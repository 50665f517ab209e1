import type { TaskDetail } from "../commands/tasks/show";
import { COLUMNS } from "../config/keys";
import type { Task } from "../model";
import { commitLines } from "./commits";
import { taskHistory } from "./history";
import type { Screen } from "./screen";
import { taskGrid } from "./task-table";
import { taskBlock } from "./tasks";
import { bullets, section } from "./text";

export function taskDetail(
  { task, history, prerequisites, dependents, commits }: TaskDetail,
  screen: Screen,
): string[] {
  const columns = [...COLUMNS.filter((column) => column !== "uid" && column !== "after"), "uid" as const];
  const related = (tasks: readonly Task[]): string[] =>
    tasks.length > 0 ? taskGrid(tasks, ["id", "status", "title"], screen).rows : [];
  const sections = {
    Plan: bullets(task.plan?.steps ?? [], (index) => `${index + 1}. `, screen.width),
    "Done when": bullets(task.plan?.acceptance ?? [], "- ", screen.width),
    "Comes after": related(prerequisites),
    "Needed by": related(dependents),
    Commits: commitLines(commits, screen),
    History: taskHistory(history, screen),
  };
  return [
    ...taskBlock(task, columns, screen),
    ...Object.entries(sections).flatMap(([heading, lines]) => section(heading, lines, screen.style)),
  ];
}
