import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { adding, editing } from "../../client/writes";
import { PigeonError } from "../../errors";
import { BLANK_TASK, EDITABLE, type Editable, holdsOf, TASK_FIELDS } from "../../input/task-fields";
import { keysOf, recordFrom } from "../../lib/collections";
import { hasMoved, type Task } from "../../model";
import { useBoard } from "./board";
import { Dialog, type Edits, Field, type Values } from "./forms";
import { keep } from "./kept";
import { useQuery } from "./use-query";

/** With no task it adds one. `only` narrows the form to a field. */
interface Props {
  task?: Task;
  only?: "assignee";
  parent?: number;
}

export function TaskDialog({ task: opened, only, parent }: Props): VNode {
  const { send } = useBoard();
  const task = useQuery("showTask", opened ? { id: opened.id, limit: 1 } : null).data?.task ?? opened;
  const [known, setKnown] = useState(opened);
  const draft = task ? `edit ${task.uid} ${only ?? ""}` : `add ${parent ?? ""}`;
  const current: Values = recordFrom(EDITABLE, (field) => asTyped(task ?? { ...BLANK_TASK, parent }, field));

  /** Only what was edited is sent, so another's change to a different field survives. */
  const update = async (seen: Task, edits: Edits): Promise<void> => {
    const overtaken = EDITABLE.filter((field) => edits[field] && edits[field].was !== current[field]);
    if (overtaken.length > 0) {
      keep(
        draft,
        recordFrom(keysOf(edits), (field) => ({ ...edits[field], was: current[field] ?? "" })),
      );
      const news = overtaken.map(
        (field) =>
          `${TASK_FIELDS[field].edit.label} has been changed meanwhile, to:\n${current[field] || "nothing"}`,
      );
      throw new PigeonError(
        "conflict",
        `${news.join("\n")}\n\nNothing was saved. Save again to replace that.`,
      );
    }
    // The form does not show a move, so the queue is left to tell of one.
    setKnown(seen);
    if (EDITABLE.some((field) => edits[field]))
      await send(
        editing(known && hasMoved(known, seen) ? known : seen),
        recordFrom(keysOf(edits), (field) => edits[field]?.text),
      );
  };

  const fields: readonly Editable[] = only ? [only] : EDITABLE;
  const isWide = (field: Editable): boolean => field === "title" || holdsOf(field) === "prose";
  const control = (field: Editable): VNode => {
    const { edit, value, holds } = TASK_FIELDS[field];
    return (
      <Field
        key={field}
        label={edit.label}
        name={field}
        rows={holds === "prose" ? 4 : 0}
        options={value.options}
        required={field === "title"}
      />
    );
  };
  return (
    <Dialog
      title={task ? `${only ? "Assign" : "Edit"} #${task.id}` : "Add a task"}
      draft={draft}
      initial={current}
      submit={task ? "Save" : "Add"}
      onSubmit={(values, edits) => (task ? update(task, edits) : send(adding(), values))}
    >
      {fields.filter(isWide).map(control)}
      <div class="pair">{fields.filter((field) => !isWide(field)).map(control)}</div>
      <Field name="intent" />
    </Dialog>
  );
}

/** Spelled as its control will report it, so that an untouched field is seen to be untouched. */
function asTyped(task: Partial<Task>, field: Editable): string {
  const text = [task[field] ?? []].flat().join(", ");
  return holdsOf(field) === "prose" ? text.replace(/\r\n?/g, "\n") : text.replace(/[\r\n]/g, "");
}
