import { invalid } from "../../errors";
import { choice, optional, type Parsed, toggle } from "../../input/fields";
import { ref } from "../../input/values";
import { type MessageFilters, readerOf } from "../messages/filters";
import { taskFilters } from "../tasks/list";

/** What `monitor` shows, and so what `wait` wakes for. */
export const viewFields = {
  messages: optional(choice(["all", "unread", "mentions"]), "Which messages to follow (default all)"),
  mentionsOnly: optional(toggle, "The same as --messages mentions"),
  allMessages: optional(toggle, "Include resolved messages"),
  hideTasks: optional(toggle, "Leave out tasks"),
  hideMessages: optional(toggle, "Leave out messages"),
  ...taskFilters,
};

/** `wait` can also narrow it to one task. */
export const watchedFields = {
  ...viewFields,
  task: optional(ref, "Only this task, in any state, and the messages tied to it"),
};

export type View = Parsed<typeof watchedFields>;

export function messageFiltersOf(view: View): MessageFilters {
  const mode = view.messages ?? (view.mentionsOnly ? "mentions" : "all");
  if (view.mentionsOnly && mode !== "mentions") {
    throw invalid(`--mentions-only and --messages ${mode} cannot be combined.`, "Use one of them.");
  }
  return {
    by: view.by,
    all: view.allMessages,
    unread: mode === "unread",
    mentioned: mode === "mentions" ? readerOf(view) : undefined,
  };
}
