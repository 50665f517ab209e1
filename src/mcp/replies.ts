/** What a model is told of a result. It pays for every character on every later turn. */

import type { TaskDetail } from "../commands/tasks/show";
import type { Activity } from "../db/schema/events";
import { holdsOf, isPlaceOfClaim, TASK_FIELDS } from "../input/task-fields";
import { isBlank, isRecord, keysOf, recordFrom, subset } from "../lib/collections";
import { PLAN_LISTS, statesAll, type Task } from "../model";
import { changeLines, withoutRepeats } from "../output/activity";
import { progressOf } from "../output/remarks";

type Data = Record<string, unknown>;

/** Of a task in a list. `showTask` has the rest. */
const LEFT_OUT_OF_SUMMARIES = [
  ...keysOf(TASK_FIELDS).filter((key) => holdsOf(key) === "prose"),
  "plan",
  "url",
  "after",
  "paths",
  "worktree",
  "branch",
];
/** These tell records apart in a merge, which no tool makes. */
const NEVER_NEEDED = ["uid", "session", "direct"];
const USUAL: Data = {
  priority: "normal",
  stale: false,
  gone: false,
  canGoOn: false,
  more: false,
  childrenOpen: 0,
  childrenDone: 0,
};
/** The lists of an edited task that the caller may not know in full, by the inputs that amend them. */
const AMENDED = { labels: /Label$/, paths: /Path$/, after: /After$/ };

export function replyToRead(result: object, input: Data = {}): object {
  const { task, history, messages = [] } = result as Partial<TaskDetail>;
  if (task && history) {
    // A notice only repeats the history, and a later page need not repeat the task.
    const rest = summarised({ ...result, messages: messages.filter(({ notice }) => notice === null) });
    return tidy({ ...rest, ...(!input.offset && { task }), history: historyOf(history, task) });
  }
  // An empty list is an answer.
  const lists = Object.entries(result).flatMap(([key, value]) => (Array.isArray(value) ? [[key, []]] : []));
  return { ...Object.fromEntries(lists), ...tidy(summarised(result)) };
}

/** What the caller does not know yet. */
export function replyToWrite(result: object, input: Data, by: string): object {
  const { task, tasks, message, handoff, decision, ...rest } = result as Data;
  const newsOf = (one: Data): Data => {
    const amended = keysOf(AMENDED).filter((field) =>
      Object.keys(input).some((key) => AMENDED[field].test(key)),
    );
    const relatives = Object.keys(one).filter((key) => holdsOf(key) === undefined);
    const news = {
      updatedAt: input.ifUnchanged,
      claimedBy: one.claimedBy !== by,
      // What a plan has become.
      ...recordFrom(["title", "paths", "parent"], () => input.list),
    };
    const wanted = keysOf(news).filter((key) => news[key]);
    const { plan } = one as Partial<Task>;
    const isPlanned = plan && Object.keys(input).some((key) => /step|accept|check/i.test(key));
    // How many items there are, and which are ticked.
    const outline = isPlanned && {
      plan: { ...plan, ...recordFrom(PLAN_LISTS, (list) => plan[list].length || null) },
    };
    return summarised({
      ...outline,
      ...subset(one, ["id", "status", "waitingFor", ...amended, ...relatives, ...wanted]),
    });
  };
  const isClaim =
    isRecord(task) && "overlaps" in rest && task.status === "claimed" && task.claimedAt === task.updatedAt;
  return tidy({
    task: isRecord(task) && isClaim ? toWorkOn(task, input) : isRecord(task) ? newsOf(task) : undefined,
    tasks: (tasks as Data[] | undefined)?.map(newsOf),
    message: isRecord(message) ? subset(message, ["id", "mentions"]) : undefined,
    handoff: isRecord(handoff) ? subset(handoff, ["id"]) : undefined,
    decision: isRecord(decision) ? subset(decision, ["id"]) : undefined,
    ...summarised(rest),
    ...(Array.isArray(rest.messages) && { messages: rest.messages.map(({ id }) => id) }),
  });
}

/** All that a worker needs to start, less what it has just said itself. */
function toWorkOn(task: Data, input: Data): Data {
  const isKnown = (key: string): boolean =>
    holdsOf(key) === "time" || key === "claimedBy" || isPlaceOfClaim(key) || (key === "note" && key in input);
  return subset(
    task,
    Object.keys(task).filter((key) => !isKnown(key)),
  );
}

function historyOf(history: readonly Activity[], task: Task): object[] {
  return withoutRepeats(history, task).map((entry) => ({
    ...toEntry(entry),
    id: undefined,
    taskId: undefined,
    title: undefined,
  }));
}

/** In the words that the terminal has for it, which leave out what its kind already says. */
function toEntry(entry: Activity): object {
  const isWhole = statesAll(entry.kind);
  return {
    ...entry,
    changes: isWhole && entry.title === entry.changes.title?.to ? [] : changeLines(entry, String),
  };
}

function summarised(result: object): Data {
  const summary = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(summary);
    if (!isRecord(value)) return value;
    if ("changes" in value && "kind" in value) return toEntry(value as unknown as Activity);
    if (!("waitingFor" in value && "uid" in value)) return value;
    if ("history" in value)
      return replyToRead({
        ...value,
        task: subset(value, keysOf(TASK_FIELDS)),
        ...recordFrom(keysOf(TASK_FIELDS), () => undefined),
      });
    // What waits for somebody comes with its note, which is the question or the report.
    const waits = "command" in value || value.status === "blocked" || value.status === "review";
    const isLeftOut = (key: string): boolean =>
      holdsOf(key) === "time" || (LEFT_OUT_OF_SUMMARIES.includes(key) && !(key === "note" && waits));
    const progress = progressOf({ ...(value as unknown as Task), childrenOpen: 0, childrenDone: 0 });
    return {
      ...subset(
        value,
        Object.keys(value).filter((key) => !isLeftOut(key)),
      ),
      progress,
    };
  };
  return Object.fromEntries(Object.entries(result).map(([key, value]) => [key, summary(value)]));
}

function tidy(data: object): Data {
  const visit = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(visit) : isRecord(value) ? tidy(value) : value;
  const says = ([key, value]: [string, unknown]): boolean =>
    !isBlank(value) && value !== USUAL[key] && !NEVER_NEEDED.includes(key);
  return Object.fromEntries(
    Object.entries(data)
      .filter(says)
      .map(([key, value]) => [key, visit(value)]),
  );
}
