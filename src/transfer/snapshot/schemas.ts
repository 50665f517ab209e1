import * as z from "zod/mini";
import type { Loose } from "../../input/loose";
import { ignored } from "../../input/loose";
import { expected, parse, reading } from "../../input/parse";
import { recordId, recordUid, taskIds, wholePlan } from "../../input/stored";
import { holdsOf, TASK_FIELDS } from "../../input/task-fields";
import { time } from "../../input/time";
import type { Value } from "../../input/types";
import { choice } from "../../input/types";
import * as values from "../../input/values";
import { keysOf, recordFrom } from "../../lib/collections";
import { within } from "../../lib/errors";
import { EVENT_KINDS } from "../../model/activity";
import type { Task } from "../../model/task";
import type { Kind, Row } from "../bundle";

/** What each record of a snapshot may hold. The limits are those of the commands. */

const { body, name, names, points, title } = values;
const identity = { id: recordId, uid: recordUid };

/** Most values in the history are only shown, so any plain one will do. */
const plain = z.union(
  [z.string(), z.array(z.string()), z.number(), z.boolean()],
  expected("text or a list of texts"),
);
const STRUCTURED: Record<string, Value> = { plan: changeOf(wholePlan), taskIds: changeOf(taskIds) };
const plainChange = z.looseObject({ from: z.nullish(plain), to: z.nullish(plain) }, expected("{ from, to }"));

const changes = reading(z.record(z.string(), z.unknown(), expected("an object")), (given) => {
  for (const field in given)
    given[field] = within(field, () => parse(STRUCTURED[holdsOf(field) ?? ""] ?? plainChange, given[field]));
  return JSON.stringify(given);
});

type TaskValues = {
  [Key in keyof Task]: NonNullable<(typeof TASK_FIELDS)[Key]["value"]> extends never
    ? typeof ignored
    : (typeof TASK_FIELDS)[Key]["value"];
};

/** Between them, `needed` and `optional` must name every column. */
export const SHAPES = {
  tasks: {
    needed: { title },
    optional: recordFrom(
      keysOf(TASK_FIELDS),
      (key): Value => TASK_FIELDS[key].value ?? ignored,
    ) as TaskValues,
  },
  messages: {
    needed: { body },
    optional: {
      ...identity,
      by: name,
      mentions: names,
      replyTo: recordId,
      readBy: names,
      announcedTo: names,
      createdAt: time,
      resolvedAt: time,
    },
  },
  handoffs: {
    // A deleted one has no summary.
    needed: {},
    optional: {
      ...identity,
      by: name,
      cursor: recordId,
      summary: body,
      workingOn: points,
      findings: points,
      nextSteps: points,
      blockers: points,
      createdAt: time,
      updatedAt: time,
      deletedAt: time,
    },
  },
  decisions: {
    needed: { text: body },
    optional: { ...identity, by: name, taskId: recordId, supersedes: recordId, createdAt: time },
  },
  commits: {
    needed: { taskId: recordId, hash: values.commitHash, author: title, authoredAt: time, subject: title },
    optional: identity,
  },
  events: {
    needed: { at: time, kind: choice(EVENT_KINDS) },
    optional: {
      ...identity,
      by: name,
      intent: values.reason,
      taskId: recordId,
      messageId: recordId,
      handoffId: recordId,
      decisionId: recordId,
      text: body,
      changes,
    },
  },
};

type Shapes = typeof SHAPES;

/** A record as a snapshot gives it. Leaving a column out of `SHAPES` makes this `never`. */
export type Given<K extends Kind> = keyof Row<K> extends
  | keyof Shapes[K]["needed"]
  | keyof Shapes[K]["optional"]
  ? Loose<Shapes[K]["needed"], Shapes[K]["optional"]>
  : never;

function changeOf(value: Value): Value {
  const side = z._default(z.nullable(value), null);
  return z.object({ from: side, to: side }, expected("{ from, to }"));
}
