/** What each record of a snapshot may hold. The limits are those of the commands. */

import * as z from "zod/mini";
import { within } from "../../errors";
import { choice, type Value } from "../../input/fields";
import { expected, ignored, type Loose, type Part, parse, zodOf } from "../../input/schema";
import { holdsOf, TASK_FIELDS } from "../../input/task-fields";
import { time } from "../../input/time";
import * as values from "../../input/values";
import { keysOf, recordFrom } from "../../lib/collections";
import { type Changes, EVENT_KINDS, HANDOFF_LISTS, NOTICES, type Task } from "../../model";
import type { Kind, Row } from "../bundle";

const { body, name, names, points, recordId: id, recordUid: uid, taskIds, title } = values;
const identity = { id, uid };
const authored = { ...identity, by: name, createdAt: time };
const handoffLists = recordFrom(
  HANDOFF_LISTS.map(([list]) => list),
  () => points,
);
const subjects = { taskId: id, messageId: id, handoffId: id, decisionId: id };

/** Most values in the history are only shown, so any plain one will do. */
const plain = z.union(
  [z.string(), z.array(z.string()), z.number(), z.boolean()],
  expected("text or a list of texts"),
);
const STRUCTURED: Record<string, z.ZodMiniType> = {
  plan: changeOf(values.plan),
  taskId: changeOf(values.taskNumber),
  taskIds: changeOf(taskIds),
};
const plainChange = z.looseObject({ from: z.nullish(plain), to: z.nullish(plain) }, expected("{ from, to }"));

const changes: Value<Changes, Record<string, unknown>> = {
  form: z.record(z.string(), z.unknown(), expected("an object")),
  read(given): Changes {
    for (const field in given) {
      const structure = STRUCTURED[holdsOf(field) ?? ""];
      const change = within(field, () => parse(structure ?? plainChange, given[field]));
      if (structure) given[field] = change;
    }
    return given as Changes;
  },
};

type TaskValues = {
  [Key in keyof Task]: NonNullable<(typeof TASK_FIELDS)[Key]["value"]> extends never
    ? typeof ignored
    : (typeof TASK_FIELDS)[Key]["value"];
};

/** Between them, `needed` and `optional` must name every column. */
export const SHAPES = {
  tasks: {
    needed: { title },
    optional: recordFrom(keysOf(TASK_FIELDS), (key): Part => TASK_FIELDS[key].value ?? ignored) as TaskValues,
  },
  messages: {
    needed: { body },
    optional: {
      ...authored,
      mentions: names,
      replyTo: id,
      taskId: id,
      notice: choice(NOTICES),
      direct: name,
      sessions: ignored,
      readBy: names,
      announcedTo: names,
      resolvedAt: time,
    },
  },
  handoffs: {
    // A deleted one has no summary.
    needed: {},
    optional: { ...authored, ...handoffLists, cursor: id, summary: body, updatedAt: time, deletedAt: time },
  },
  decisions: { needed: { text: body }, optional: { ...authored, taskId: id, supersedes: id } },
  commits: {
    needed: { taskId: id, hash: values.commitHash, author: title, authoredAt: time, subject: title },
    optional: identity,
  },
  events: {
    needed: { at: time, kind: choice(EVENT_KINDS) },
    optional: { ...identity, ...subjects, by: name, intent: values.reason, text: body, changes },
  },
};

type Shapes = typeof SHAPES;

/** A record as a snapshot gives it. Leaving a column out of `SHAPES` makes this `never`. */
export type Given<K extends Kind> = keyof Row<K> extends
  | keyof Shapes[K]["needed"]
  | keyof Shapes[K]["optional"]
  ? Loose<Shapes[K]["optional"], Shapes[K]["needed"]>
  : never;

function changeOf(value: Value): z.ZodMiniType {
  const side = z._default(z.nullable(zodOf(value)), null);
  return z.object({ from: side, to: side }, expected("{ from, to }"));
}
