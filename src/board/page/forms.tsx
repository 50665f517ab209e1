import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Failure, toFailure } from "../../errors";
import { useBoard } from "./board";
import { keep, keptAs } from "./kept";

export type Values = Record<string, string>;
/** The fields that the person has changed, each with the value that they started from. */
export type Edits = Record<string, { was: string; text: string }>;

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

interface FormProps {
  /** The name under which what is typed is kept, until it is sent or discarded. */
  draft: string;
  initial?: Values;
  submit: string;
  onSubmit: (values: Values, edits: Edits) => Promise<unknown>;
  /** For a form that can be left. It is called once that is sent or discarded. */
  onClose?: () => void;
  children: ComponentChildren;
}

const LABELS: Values = { by: "Your name", intent: "Why (intent)", blockedBy: "Blocked by" };

/** Its fields are uncontrolled, so no live update can touch them. */
export function Form(props: FormProps): VNode {
  const { draft, onClose } = props;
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
  }, [draft]);

  const submit = async (): Promise<void> => {
    const sent = controls().map((control) => [control, control.value] as const);
    // What is typed next must go into the form, and not to whatever has keys of its own.
    form.current?.querySelector("textarea")?.focus();
    try {
      await props.onSubmit(Object.fromEntries(sent.map(([{ name }, text]) => [name, text])), edits());
      keep(draft, null);
      if (onClose) return onClose();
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
      <Problem text={problem?.message} />
      <div class="actions">
        {onClose && (
          <Button
            onClick={() => {
              keep(draft, null);
              onClose();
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
  label?: string;
  name: string;
  rows?: number;
  required?: boolean;
  options?: readonly string[];
}): VNode {
  const { name, label = LABELS[name] ?? `The ${name}`, rows, required, options } = props;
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

/** A form over the page. Sending one that has warnings is consent to them. */
export function Dialog({
  title,
  warnings = [],
  ...form
}: FormProps & { title: string; warnings?: string[] }): VNode {
  const { show } = useBoard();
  const { onClose = (): void => show(null) } = form;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("[name]")?.focus();
    // Closing gives the focus back, as removing it would not.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {warnings.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
      <Form {...form} submit={warnings.length > 0 ? "Do it anyway" : form.submit} onClose={onClose} />
    </dialog>
  );
}

export function Problem({
  text,
  class: kind = "problem",
}: {
  text?: string | null;
  class?: string;
}): VNode | null {
  return text ? (
    <p class={kind} role="alert">
      {text}
    </p>
  ) : null;
}

export function Button(props: {
  class?: string;
  onClick: () => unknown;
  children: ComponentChildren;
}): VNode {
  return <button type="button" {...props} />;
}
