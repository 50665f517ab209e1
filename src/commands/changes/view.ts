import { invalid } from "../../errors";
import { choice, optional, type Parsed, toggle } from "../../input/fields";
import { by } from "../../input/values";
import { type MessageFilters, readerOf } from "../messages/filters";
import { taskFilters } from "../tasks/list";

/** What `monitor` shows, and so what `wait` wakes for. */
export const viewFields = {
  by,
  messages: optional(choice(["all", "unread", "mentions"]), "Which messages to follow (default all)"),
  mentionsOnly: optional(toggle, "The same as --messages mentions"),
  allMessages: optional(toggle, "Include resolved messages"),
  hideTasks: optional(toggle, "Leave out tasks"),
  hideMessages: optional(toggle, "Leave out messages"),
  ...taskFilters,
};

export type View = Parsed<typeof viewFields>;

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
