import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../scratch";
import { floorBinary, type Trial } from "./measure";
import type { Project } from "./seed";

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
