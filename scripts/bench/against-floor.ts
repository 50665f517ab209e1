import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, scratchFolder } from "../scratch";
import { floorBinary, interleave, millis, printTable, ratio, type Trial } from "./measure";
import type { Project } from "./seed";

export interface Case {
  writes?: boolean;
  args: (round: number) => string[];
}

/** The two floors, named "read" and "write". */
export async function floorTrials(project: Project): Promise<Record<"read" | "write", Trial>> {
  const floor = await floorBinary();
  // The floor writes to a copy, since its bare rows have no history.
  const scratch = join(scratchFolder(), "floor.db");
  copyFileSync(project.db, scratch);
  return {
    read: { project, command: () => [floor, project.db] },
    write: { project, command: () => [floor, scratch, "text"] },
  };
}

/** Times commands of the binary on one project, each beside the floor of its kind. */
export async function againstFloor(
  title: string,
  project: Project,
  cases: Record<string, Case>,
): Promise<void> {
  const trials: Record<string, Trial> = await floorTrials(project);
  for (const [name, { args }] of Object.entries(cases))
    trials[name] = { project, command: (round) => [BINARY, ...args(round)] };
  const timing = interleave(trials);
  const rows = Object.entries(cases).map(([name, { writes }]) => [
    `\`${name}\``,
    millis(timing(name)),
    ratio(timing(name), timing(writes ? "write" : "read")),
  ]);
  printTable(title, ["Command", "Time", "Against the floor"], rows);
}
