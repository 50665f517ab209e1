import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Failure, toFailure } from "../../errors";
import { useBoard } from "./board";
import { keep, keptAs } from "./kept";

export type Values = Record<string, string>;
/** The fields that the person has changed, each with the value that they started from. */
export type Edits = Record<string, { was: string; text: string }>;

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Its fields are uncontrolled, so no live update can touch them. What is typed is kept as `draft` until it is sent or cancelled. */
export function Form(props: {
  draft: string;
  initial?: Values;
  submit: string;
  takesFocus?: boolean;
  onSubmit: (values: Values, edits: Edits) => Promise<unknown>;
  onCancel?: () => void;
  children: ComponentChildren;
}): VNode {
  const { draft, onCancel } = props;
  const form = useRef<HTMLFormElement>(null);
  const [initial] = useState(props.initial ?? {});
  const [problem, setProblem] = useState<Failure | null>(null);
  const isBusy = useRef(false);
  const controls = (): Control[] => [...(form.current?.querySelectorAll<Control>("[name]") ?? [])];
  const edits = (): Edits => keptAs<Edits>(draft) ?? {};
  const note = ({ name, value: text }: Control): void => {
    const { [name]: { was } = { was: initial[name] ?? "" }, ...others } = edits();
    const now = text === was ? others : { ...others, [name]: { was, text } };
    keep(draft, Object.keys(now).length > 0 ? now : null);
  };
  useLayoutEffect(() => {
    for (const control of controls())
      control.value = edits()[control.name]?.text ?? initial[control.name] ?? "";
    if (props.takesFocus) controls()[0]?.focus();
  }, [draft]);

  const submit = async (): Promise<void> => {
    const sent = controls().map((control) => [control, control.value] as const);
    // What is typed next must go into the form, and not to whatever has keys of its own.
    form.current?.querySelector("textarea")?.focus();
    try {
      await props.onSubmit(Object.fromEntries(sent.map(([{ name }, text]) => [name, text])), edits());
      keep(draft, null);
      // Whatever was typed while it was on its way stays.
      for (const [control, text] of sent) {
        if (control.value.startsWith(text)) control.value = control.value.slice(text.length);
        if (control.value) note(control);
      }
      setProblem(null);
    } catch (error) {
      setProblem(toFailure(error));
    }
  };
  const { isLive } = useBoard();
  useLayoutEffect(
    () => setProblem((shown) => (isLive && shown?.code === "network" ? null : shown)),
    [isLive],
  );
  return (
    <form
      ref={form}
      onInput={(event) => note(event.target as Control)}
      onKeyDown={(event) =>
        event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget.requestSubmit()
      }
      onSubmit={async (event) => {
        event.preventDefault();
        if (isBusy.current) return;
        isBusy.current = true;
        await submit();
        isBusy.current = false;
      }}
    >
      {props.children}
      {problem && (
        <p class="problem" role="alert">
          {problem.message}
        </p>
      )}
      <div class="actions">
        {onCancel && (
          <Button
            onClick={() => {
              keep(draft, null);
              onCancel();
            }}
          >
            Discard
          </Button>
        )}
        <button type="submit" class="primary">
          {props.submit}
        </button>
      </div>
    </form>
  );
}

export function Field(props: {
  label: string;
  name: string;
  rows?: number;
  required?: boolean;
  options?: readonly string[];
}): VNode {
  const { label, name, rows, required, options } = props;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: each branch is the control
    <label>
      {label}
      {options ? (
        <select name={name}>
          {options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      ) : rows ? (
        <textarea name={name} rows={rows} required={required} />
      ) : (
        <input name={name} required={required} autocomplete="off" />
      )}
    </label>
  );
}

export function Modal(props: { title: string; onClose: () => void; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[name]")?.focus();
  }, []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <h2>{props.title}</h2>
      {props.children}
    </dialog>
  );
}

export function Button(props: {
  class?: string;
  onClick: () => unknown;
  children: ComponentChildren;
}): VNode {
  return <button type="button" {...props} />;
}
