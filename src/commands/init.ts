import type { Counts } from "../model";
import { defineOperation } from "./operation";
import { countTasks } from "./overview";

/** Any write that succeeds creates the queue; this is the one that does nothing else. */
export const initQueue = defineOperation({
  name: "initQueue",
  summary: "Create the queue, or confirm that it opens",
  writes: true,
  input: {},
  run({ db, project }): { db: string; counts: Counts } {
    return { db: project.path, counts: countTasks({ db }) };
  },
});

export const projectRules = defineOperation({
  name: "projectRules",
  summary: "The fields that the queue's own project requires",
  writes: false,
  input: {},
  run({ project }): { require: readonly string[] } {
    return { require: project.require };
  },
});
