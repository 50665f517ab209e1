import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mustRun } from "../scratch";
import { timeProcess } from "./measure";
import { emptyProject, type Project, type Size, seedTime, words } from "./seed";

export interface Taskwarrior {
  project: Project;
  /** The file that was imported. */
  exported: string;
  importMs: number;
}

/** A Taskwarrior data folder with as many tasks, and as much text, as a seeded queue. Null if it is not installed. */
export function taskwarriorWith({ done, pending }: Size): Taskwarrior | null {
  if (!Bun.which("task")) return null;
  const project = emptyProject();
  writeFileSync(
    join(project.cwd, ".taskrc"),
    `data.location=${project.cwd}/.task\nconfirmation=off\nverbose=nothing\nhooks=off\n`,
  );
  mkdirSync(join(project.cwd, ".task"));
  const tasks = Array.from({ length: done + pending }, (_, index) => {
    const entry = seedTime(index).replace(/[-:]|\.\d+/g, "");
    const state = index < done ? { status: "completed", end: entry } : { status: "pending" };
    const annotations = index % 2 ? [{ entry, description: words(25) }] : undefined;
    return JSON.stringify({
      uuid: crypto.randomUUID(),
      description: words(7),
      entry,
      modified: entry,
      tags: ["docs"],
      annotations,
      ...state,
    });
  });
  const exported = join(project.cwd, "tasks.json");
  writeFileSync(exported, `[\n${tasks.join(",\n")}\n]\n`);
  const importMs = timeProcess(["task", "import", exported], project);
  // The first report moves finished tasks to their own file.
  mustRun(["task", "count"], project);
  return { project, exported, importMs };
}

/** The same for Backlog.md, whose tasks are Markdown files. */
export function backlogWith({ done, pending }: Size): Project | null {
  if (!Bun.which("backlog")) return null;
  const project = emptyProject();
  mustRun(["backlog", "init", "bench", "--defaults", "--integration-mode", "none"], project);
  // At its fastest: no looking at remotes or other branches.
  for (const key of ["remoteOperations", "checkActiveBranches"])
    mustRun(["backlog", "config", "set", key, "false"], project);
  for (let id = 1; id <= done + pending; id++) {
    const header = [
      `id: TASK-${id}`,
      `title: ${words(7)}`,
      `status: ${id <= done ? "Done" : "To Do"}`,
      "assignee: []",
      "created_date: '2026-01-01 00:00'",
      "labels: [docs]",
      "dependencies: []",
    ];
    const body = id % 2 ? `\n## Description\n\n${words(25)}\n` : "";
    writeFileSync(
      join(project.cwd, "backlog", "tasks", `task-${id} - Task.md`),
      `---\n${header.join("\n")}\n---\n${body}`,
    );
  }
  return project;
}

/** Seeds keeps an issue on each line of one file. Its ids here are `t-1` and so on. */
export function seedsWith(size: Size): Project | null {
  if (!Bun.which("sd")) return null;
  const project = emptyProject();
  mustRun(["sd", "init"], project);
  writeLines(join(project.cwd, ".seeds", "issues.jsonl"), size, ({ id, text, at, isDone }) => ({
    ...{
      id,
      title: words(7),
      description: text,
      status: isDone ? "closed" : "open",
      type: "task",
      priority: 2,
    },
    ...{ labels: ["docs"], createdAt: at, updatedAt: at },
  }));
  return project;
}

/** So does dex. */
export function dexWith(size: Size): Project | null {
  if (!Bun.which("dex")) return null;
  const project = emptyProject();
  mkdirSync(join(project.cwd, ".dex"));
  writeLines(join(project.cwd, ".dex", "tasks.jsonl"), size, ({ id, text, at, isDone }) => ({
    ...{ id, parent_id: null, name: words(7), description: text, priority: 1, completed: isDone },
    ...{
      result: null,
      metadata: null,
      created_at: at,
      updated_at: at,
      started_at: null,
      completed_at: isDone ? at : null,
    },
    ...{ blockedBy: [], blocks: [], children: [] },
  }));
  return project;
}

function writeLines(
  file: string,
  { done, pending }: Size,
  record: (task: { id: string; text: string; at: string; isDone: boolean }) => object,
): void {
  const tasks = Array.from({ length: done + pending }, (_, index) =>
    record({
      id: `t-${index + 1}`,
      text: index % 2 ? words(25) : "",
      at: seedTime(index),
      isDone: index < done,
    }),
  );
  writeFileSync(file, tasks.map((task) => `${JSON.stringify(task)}\n`).join(""));
}
