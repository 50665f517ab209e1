/** Short remarks on how a task stands, shared by the terminal and the board. */

import { keysOf } from "../lib/collections";
import { type Plan, type PlanList, type Task, wasSentBack } from "../model";

type Standing = Pick<
  Task,
  "status" | "stale" | "gone" | "canGoOn" | "submittedAt" | "childrenOpen" | "childrenDone" | "plan"
>;

/** What its state alone would not say. */
export function warningsOn(task: Omit<Standing, "plan">): string[] {
  const warnings = {
    gone: task.gone,
    stale: task.stale,
    "sent back": wasSentBack(task),
    "can go on": task.canGoOn,
  };
  return keysOf(warnings).filter((key) => warnings[key]);
}

/** Such as "2/5 children" and "1/3 steps". */
export function progressOf(task: Standing): string[] {
  const figures = {
    children: childProgress(task),
    steps: planProgress(task.plan, "steps"),
    criteria: planProgress(task.plan, "acceptance"),
  };
  return Object.entries(figures).flatMap(([noun, figure]) => (figure ? `${figure} ${noun}` : []));
}

/** Empty when there is nothing to count. */
export function childProgress({
  childrenDone,
  childrenOpen,
}: Pick<Task, "childrenDone" | "childrenOpen">): string {
  return fraction(childrenDone, childrenDone + childrenOpen);
}

export function planProgress(plan: Plan | null, list: PlanList): string {
  return fraction(plan?.[`${list}Done`]?.length ?? 0, plan?.[list].length ?? 0);
}

export const PLAN_HEADINGS: Record<PlanList, string> = { steps: "Plan", acceptance: "Done when" };

function fraction(done: number, total: number): string {
  return total > 0 ? `${done}/${total}` : "";
}
