export interface Handoff {
  id: number;
  uid: string;
  by: string | null;
  summary: string;
  workingOn: string[];
  findings: string[];
  nextSteps: string[];
  blockers: string[];
  /** The state of the queue that it describes. */
  cursor: number;
  createdAt: string;
  updatedAt: string;
}

export const HANDOFF_LISTS = [
  ["workingOn", "Working on"],
  ["findings", "Findings"],
  ["nextSteps", "Next steps"],
  ["blockers", "Blockers"],
] as const;

export interface Decision {
  id: number;
  uid: string;
  by: string | null;
  text: string;
  taskId: number | null;
  supersedes: number | null;
  supersededBy: number | null;
  createdAt: string;
}

export interface Commit {
  id: number;
  uid: string;
  taskId: number;
  hash: string;
  author: string;
  authoredAt: string;
  subject: string;
}

export interface Message {
  id: number;
  uid: string;
  body: string;
  by: string | null;
  mentions: string[];
  replyTo: number | null;
  readBy: string[];
  createdAt: string;
  resolvedAt: string | null;
}

export function isUnread(message: Message, reader: string | null): boolean {
  return reader !== null && message.by !== reader && !message.readBy.includes(reader);
}
