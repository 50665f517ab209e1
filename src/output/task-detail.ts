import type { TaskDetail } from "../commands/tasks/show";
import { COLUMNS } from "../config/keys";
import { holdsOf, isPlaceOfClaim } from "../input/task-fields";
import { PLAN_LISTS, type Plan, type PlanList, planItems, type Task } from "../model";
import { latestComments, withoutRepeats } from "./activity";
import { commitLines } from "./commits";
import { taskHistory } from "./history";
import { messageList } from "./messages";
import { overlapLines } from "./overlaps";
import { childProgress, PLAN_HEADINGS, planProgress } from "./remarks";
import type { Screen } from "./screen";
import { taskGrid } from "./task-table";
import { taskBlock } from "./tasks";
import { bullets, section } from "./text";

export function taskDetail(
  { task, history, prerequisites, dependents, partOf, children, messages, commits, overlaps }: TaskDetail,
  screen: Screen,
): string[] {
  const columns = [
    ...COLUMNS.filter((column) => !["uid", "after", "parent"].includes(column)),
    "uid" as const,
  ];
  const times = new Set<unknown>(history.map(({ at }) => at));
  const shown = columns.filter(
    (column) =>
      (task.session || !isPlaceOfClaim(column)) && !(holdsOf(column) === "time" && times.has(task[column])),
  );
  // A notice only repeats the history.
  const written = messages.filter(({ notice }) => notice === null);
  const related = (tasks: readonly Task[]): string[] =>
    tasks.length > 0 ? taskGrid(tasks, ["id", "status", "title"], screen).rows : [];
  const sections = {
    "Part of": related(partOf ? [partOf] : []),
    [`Children ${childProgress(task)}`.trim()]: related(children),
    "Comes after": related(prerequisites),
    "Needed by": related(dependents),
    Messages: written.length > 0 ? messageList(written, null, screen) : [],
    Commits: commitLines(commits, screen),
    History: taskHistory(withoutRepeats(history, task), screen),
  };
  return [
    ...taskBlock(task, shown, screen),
    ...overlapLines(overlaps, screen),
    ...planLines(task.plan, screen),
    ...Object.entries(sections).flatMap(([heading, lines]) => section(heading, lines, screen.style)),
  ];
}

/** For a small screen, on which what a reviewer judges by must come before the rest. */
export function reviewDetail(detail: TaskDetail, screen: Screen): string[] {
  const { task, commits, history } = detail;
  const evidence = [
    ...section("Since it was submitted", taskHistory(latestComments(history), screen), screen.style),
    ...planLines(task.plan, screen, ["acceptance"]),
    ...section("Commits", commitLines(commits, screen), screen.style),
  ];
  const plan = task.plan && { ...task.plan, acceptance: [] };
  const rest = taskDetail({ ...detail, task: { ...task, plan }, commits: [] }, screen);
  return evidence.length > 0 ? [...evidence.filter(Boolean), "", ...rest] : rest;
}

/** Numbered, since that is how an item is ticked. */
export function planLines(
  plan: Plan | null,
  screen: Screen,
  lists: readonly PlanList[] = PLAN_LISTS,
): string[] {
  return lists.flatMap((list) => {
    const items = planItems(plan, list);
    const marker = (index: number): string => `${index + 1}. [${items[index]?.done ? "x" : " "}] `;
    const lines = bullets(plan?.[list] ?? [], marker, screen.width);
    return section(`${PLAN_HEADINGS[list]} ${planProgress(plan, list)}`, lines, screen.style);
  });
}
