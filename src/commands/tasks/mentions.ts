import { unique } from "../../lib/collections";

export const TASK_MENTION = /(?<![\p{L}\p{N}_&#])#([1-9]\d{0,14})(?![\p{L}\p{N}_]|\.\d)/gu;
/** A forge's own numbers: a squash merge's trailing "(#12)", also when reverted, and a merge's subject. */
const PULL_REQUEST = /(\s*\(#\d+\)"?)+\s*$|^Merge pull request #\d+/g;

/** The ids in "#12", but not in "other/repo#12", "#12abc" or a URL. */
export function taskMentions(text: string): number[] {
  const prose = text.replace(/:\/\/\S+/g, "");
  return unique(Array.from(prose.matchAll(TASK_MENTION), ([, id]) => Number(id)));
}

export function commitMentions(message: string): number[] {
  const [subject = "", ...body] = message.split("\n");
  return taskMentions([subject.slice(0, 1000).replace(PULL_REQUEST, ""), ...body].join("\n"));
}
