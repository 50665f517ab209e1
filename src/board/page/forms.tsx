import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { toFailure } from "../../errors";
import { BLANK_TASK, EDITABLE, type Editable, holdsOf, TASK_FIELDS } from "../../input/task-fields";
import { recordFrom } from "../../lib/collections";
import type { Task } from "../../model";
import type { Call, InputOf } from "./api";

type Values = Record<string, string>;

interface DialogProps {
  write: Call;
  onClose: () => void;
}

/** Its fields are uncontrolled, so no live update can touch what is being typed. A refusal keeps it too. */
export function Form(props: {
  submit: string;
  onSubmit: (values: Values) => Promise<unknown>;
  onCancel?: () => void;
  children: ComponentChildren;
}): VNode {
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const submit = async (form: HTMLFormElement): Promise<void> => {
    setBusy(true);
    try {
      const sent = Object.fromEntries(new FormData(form)) as Values;
      await props.onSubmit(sent);
      // Whatever was typed while it was on its way stays.
      for (const field of form.querySelectorAll("textarea")) {
        const text = sent[field.name] ?? "";
        if (field.value.startsWith(text)) field.value = field.value.slice(text.length);
      }
      setProblem("");
    } catch (error) {
      setProblem(toFailure(error).message);
    }
    setBusy(false);
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) submit(event.currentTarget);
      }}
      onKeyDown={(event) =>
        event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget.requestSubmit()
      }
    >
      {props.children}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <div class="actions">
        {props.onCancel && (
          <button type="button" onClick={props.onCancel}>
            Cancel
          </button>
        )}
        <button type="submit" class="primary" disabled={busy}>
          {props.submit}
        </button>
      </div>
    </form>
  );
}

export function Field(props: {
  label: string;
  name: string;
  value?: string;
  rows?: number;
  required?: boolean;
  options?: readonly string[];
}): VNode {
  const { label, name, value, rows, required, options } = props;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: each branch is the control
    <label>
      {label}
      {options ? (
        <select name={name}>
          {options.map((option) => (
            <option key={option} selected={option === value}>
              {option}
            </option>
          ))}
        </select>
      ) : rows ? (
        <textarea name={name} rows={rows} required={required} defaultValue={value} />
      ) : (
        <input name={name} required={required} defaultValue={value} autocomplete="off" />
      )}
    </label>
  );
}

export function TaskForm({ task, write, onClose }: DialogProps & { task: Task | null }): VNode {
  const initial: Values = {
    ...recordFrom(EDITABLE, (field) => asTyped(task ?? BLANK_TASK, field)),
    intent: "",
  };
  const control = (field: Editable): VNode => {
    const { edit, value, holds } = TASK_FIELDS[field];
    const shape = { rows: holds === "prose" ? 5 : 0, options: value.options, required: field === "title" };
    return <Field key={field} label={edit.label} name={field} value={initial[field]} {...shape} />;
  };
  const isWide = (field: Editable): boolean => field === "title" || holdsOf(field) === "prose";
  const save = async (values: Values): Promise<void> => {
    // Only what was edited is sent, so another's change to a different field survives.
    const edits = Object.entries(values).filter(([key, value]) => value !== initial[key]);
    if (!task) await write("addTask", { ...values, title: values.title ?? "" });
    else if (edits.length > 0) await write("updateTask", { ...Object.fromEntries(edits), id: task.id });
    onClose();
  };
  return (
    <Modal title={task ? `Edit #${task.id}` : "Add a task"} onClose={onClose}>
      <Form submit={task ? "Save" : "Add"} onSubmit={save} onCancel={onClose}>
        {EDITABLE.filter(isWide).map(control)}
        <div class="pair">{EDITABLE.filter((field) => !isWide(field)).map(control)}</div>
        <Field label="Why (intent)" name="intent" />
      </Form>
    </Modal>
  );
}

/** Spelled as its control will report it, so that an untouched field is seen to be untouched. */
function asTyped(task: Partial<Task>, field: Editable): string {
  const text = [task[field] ?? []].flat().join(", ");
  return holdsOf(field) === "prose" ? text.replace(/\r\n?/g, "\n") : text.replace(/[\r\n]/g, "");
}

export function MoveForm({
  move,
  title,
  write,
  onClose,
}: DialogProps & { move: InputOf<"moveTask">; title: string }): VNode {
  const blocking = move.to === "blocked";
  const save = async (values: Values): Promise<void> => {
    await write("moveTask", {
      ...move,
      ...Object.fromEntries(Object.entries(values).filter(([, value]) => value.trim())),
    });
    onClose();
  };
  return (
    <Modal title={`${blocking ? "Block" : "Move"} #${move.id} ${title}`} onClose={onClose}>
      <Form submit={blocking ? "Block" : `Move to ${move.to}`} onSubmit={save} onCancel={onClose}>
        {!blocking && <p>This project requires more for this move.</p>}
        <Field label={blocking ? "What is in the way?" : "Note"} name="note" rows={3} required={blocking} />
        {blocking && <Field label="Blocked by" name="blockedBy" />}
        <Field label="Why (intent)" name="intent" />
      </Form>
    </Modal>
  );
}

function Modal(props: { title: string; onClose: () => void; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <h2>{props.title}</h2>
      {props.children}
    </dialog>
  );
}
