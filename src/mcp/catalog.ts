import * as z from "zod/mini";
import { claimWhenReady } from "../client/routines/claim-when-ready";
import { syncGitActivity } from "../client/routines/git";
import type { Routine } from "../client/routines/routine";
import { saveHandoff } from "../client/routines/save-handoff";
import { waitForChanges } from "../client/routines/wait";
import { type Brief, briefMe } from "../commands/handoffs/brief";
import type { Operation } from "../commands/operation";
import { initQueue, queueStatus } from "../commands/queue/status";
import { CATEGORIES } from "../commands/table";
import { addComment } from "../commands/tasks/comment";
import { addTask, updateTask } from "../commands/tasks/edit";
import { moveTask } from "../commands/tasks/move-to";
import { diagnose } from "../doctor/diagnose";
import { invalid, quote } from "../errors";
import { choice, optional, required, text, type Value } from "../input/fields";
import { expected } from "../input/schema";
import { EDITABLE } from "../input/task-fields";
import { didYouMean } from "../lib/suggest";
import { HANDOFF_LISTS } from "../model";
import { briefLines } from "../output/brief";
import { UNSTYLED } from "../output/screen";
import { notify } from "../output/stream";
import { restOf } from "./fit";
import { callTool, jsonSchemaOf, type Tool, toTool } from "./tool";

const { internal: _, ...PUBLIC } = CATEGORIES;
const SOURCES: Record<string, readonly (Operation | Routine)[]> = {
  ...PUBLIC,
  git: [syncGitActivity],
  waiting: [waitForChanges, claimWhenReady],
};
/** The operations that an essential tool already offers. */
const COVERED: readonly unknown[] = [briefMe, addTask, updateTask, moveTask, addComment];

const readMore: Tool = {
  name: "readMore",
  description: "Get the rest of a text or list that a reply cut short.",
  readOnly: true,
  fields: {
    ref: required(
      text("ref", (value) => value.trim()),
      "The ref at the cut",
    ),
  },
  run: async ({ ref }) => restOf(String(ref)),
};

const EXTENDED = new Map(
  Object.entries(SOURCES).map(([category, sources]) => [
    category,
    [
      ...sources.filter((source) => !COVERED.includes(source)).map((source) => toTool(source)),
      ...(category === "discovery" ? [readMore] : []),
    ],
  ]),
);

const toolName = text("name", (value) => value.trim());
const anyObject: Value<object, object> = {
  form: z.looseObject({}, expected("an object")),
  read: (value) => value,
};
const category = choice([...EXTENDED.keys()]);

const getTools: Tool = {
  name: "getTools",
  description: "Browse the other tools. Give a category or a tool to get input schemas.",
  readOnly: true,
  fields: {
    category: optional(category, [...EXTENDED.keys()].join(", ")),
    tool: optional(toolName, "One tool's name"),
  },
  async run(params): Promise<object> {
    const summary = ({ name, description }: Tool): object => ({ name, description });
    const detail = (tool: Tool): object => ({ ...summary(tool), inputSchema: jsonSchemaOf(tool) });
    if (params.tool !== undefined) return { tools: [detail(toolNamed(String(params.tool)))] };
    if (params.category !== undefined) return { tools: EXTENDED.get(String(params.category))?.map(detail) };
    return { categories: Array.from(EXTENDED, ([name, tools]) => ({ name, tools: tools.map(summary) })) };
  },
};

const runTool: Tool = {
  name: "runTool",
  description: "Run any tool by name, such as listTasks, showTask, claimTask, planCard or search.",
  readOnly: false,
  fields: {
    tool: required(toolName, "A name from getTools"),
    params: optional(anyObject, "That tool's input"),
  },
  run: (params, caller) => callTool(toolNamed(String(params.tool)), params.params, caller),
};

const checkOnboarding: Tool = {
  name: "checkOnboarding",
  description: "Check the set-up: the queue's path, counts, and any problem with its fix.",
  readOnly: true,
  fields: {},
  async run(_params, caller): Promise<object> {
    const { ok, paths, settings, findings } = await diagnose(notify);
    const status = ok ? await (await caller.client()).call(queueStatus, { by: caller.by }) : null;
    return { ok, by: settings && caller.by, db: paths.db.value, ...status, findings };
  },
};

export const ESSENTIAL: readonly Tool[] = [
  toTool(briefMe, {
    description: "Call first in every session: the last handoff, what changed since, and what to work on.",
    reply: (brief, caller) => ({ brief: briefLines(brief as Brief, caller.by, UNSTYLED).join("\n") }),
  }),
  toTool(saveHandoff, {
    description: "Call last in every session. Links commits and returns a resume prompt; moves no card.",
    undescribed: HANDOFF_LISTS.map(([list]) => list),
  }),
  toTool(addTask, { name: "createCard", undescribed: ["url", "labels"], needsIntent: true }),
  toTool(updateTask, {
    name: "updateCard",
    description:
      "Edit the fields that createCard takes. A blank clears one; add and remove keep the rest of a list.",
    undescribed: [...EDITABLE, ...Object.keys(updateTask.input).filter((key) => /^(add|remove)/.test(key))],
    needsIntent: true,
  }),
  toTool(moveTask, { name: "moveCard", needsIntent: true }),
  toTool(addComment),
  toTool(initQueue, { name: "registerRepo" }),
  checkOnboarding,
  getTools,
  runTool,
];

const TOOLS = new Map([...ESSENTIAL, ...[...EXTENDED.values()].flat()].map((tool) => [tool.name, tool]));

export function toolNamed(name: string): Tool {
  const tool = TOOLS.get(name.trim());
  if (tool) return tool;
  throw invalid(
    `There is no tool ${quote(name)}.`,
    `${didYouMean(name, [...TOOLS.keys()])}getTools lists them.`,
  );
}
