import { desc } from "drizzle-orm";
import { among } from "../../db/queries";
import { type Decision, decisions } from "../../db/schema/decisions";
import { type Message, messages } from "../../db/schema/messages";
import { tasks } from "../../db/schema/tasks";
import { optional, required } from "../../input/fields";
import * as values from "../../input/values";
import { unique } from "../../lib/collections";
import { STATUSES, type Task } from "../../model";
import { newestDecisions } from "../decisions/decisions";
import { currentCursor } from "../events/activity";
import { selectMessages } from "../messages/rows";
import { defineOperation } from "../operation";
import { offset } from "../paging";
import { matchingTasks, momentaryFilters, taskFilters } from "../tasks/list";
import { selectTasks } from "../tasks/rows";
import { DECISIONS, MESSAGES, type Passage, type Source, TASKS } from "./sources";
import { fold, matchingIds, updateIndex } from "./text-index";

/** `match` is an excerpt of the text that fits the query best. */
export type Hit<T> = T & { match: Passage };

export interface SearchResults {
  tasks: Hit<Task>[];
  messages: Hit<Message>[];
  decisions: Hit<Decision>[];
  more: boolean;
  cursor: number;
}

const BEFORE = 30;
const EXCERPT = 120;

const filterFields = {
  ...taskFilters,
  all: { ...taskFilters.all, about: "Tasks in any state (the default)" },
  status: { ...taskFilters.status, about: `Any of ${STATUSES.join(", ")}, or active` },
  ...momentaryFilters,
};

export const search = defineOperation({
  name: "search",
  summary: "Find tasks, messages and decisions by their text, finished ones too",
  writes: false,
  upkeep: updateIndex,
  input: {
    text: required(values.words, "Words that must all appear, in any order or letter case"),
    ...filterFields,
    limit: optional(values.count, "The newest this many of each kind (default 20)"),
    offset,
  },
  run({ input, ...context }): SearchResults {
    const { db } = context;
    const { text, limit = 20, offset = 0, ...filters } = input;
    const words = wordsOf(text);
    const where = matchingTasks({ ...context, filters: { all: !filters.status, ...filters } });
    let more = false;
    const find = <T extends { id: number }>(source: Source, load: (ids: number[]) => T[]): Hit<T>[] => {
      // A filter is about tasks, so nothing else can pass it.
      if (where && source !== TASKS) return [];
      const ids = matchingIds({ db, source, words, taskFilter: where, limit: offset + limit + 1 }).slice(
        offset,
      );
      more ||= ids.splice(limit).length > 0;
      if (ids.length === 0) return [];
      const passages = source.passages({ db, ids });
      return load(ids).map((record) => ({
        ...record,
        match: bestMatch({ passages: passages.get(record.id) ?? [], words }),
      }));
    };
    return {
      tasks: find(TASKS, (ids) =>
        selectTasks({ ...context, where: among(tasks.id, ids), orderBy: desc(tasks.id) }),
      ),
      messages: find(MESSAGES, (ids) =>
        selectMessages({ db, where: among(messages.id, ids), orderBy: desc(messages.id) }),
      ),
      decisions: find(DECISIONS, (ids) => newestDecisions({ db, where: among(decisions.id, ids) })),
      more,
      cursor: currentCursor({ db }),
    };
  },
});

export function wordsOf(query: string): string[] {
  return unique(fold(query).split(/\s+/).filter(Boolean));
}

function bestMatch(options: { passages: Passage[]; words: readonly string[] }): Passage {
  const scored = options.passages.map((passage) => {
    const folded = fold(passage.text);
    return {
      ...passage,
      places: options.words.map((word) => folded.indexOf(word)).filter((place) => place >= 0),
    };
  });
  const { field, text, places } = scored.reduce((best, next) =>
    next.places.length > best.places.length ? next : best,
  );
  // Folding can change a text's length, so the places count in the normalised text.
  return {
    field,
    text:
      text.length > EXCERPT ? excerpt({ text: text.normalize("NFKC"), place: Math.min(...places) }) : text,
  };
}

/** Starts and ends at a space where there is one near, so that no word or URL is cut. */
function excerpt({ text, place }: { text: string; place: number }): string {
  const from = Math.max(0, place - BEFORE);
  const to = from + EXCERPT;
  const start = from - (/\s\S*$|^\S*$/.exec(text.slice(Math.max(0, from - EXCERPT), from))?.[0].length ?? 0);
  const end = to + (/^\S*/.exec(text.slice(to, to + EXCERPT))?.[0].length ?? 0);
  return `${start > 0 ? "…" : ""}${text.slice(start, end).trim().toWellFormed()}${end < text.length ? "…" : ""}`;
}
