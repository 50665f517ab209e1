import { inbox as readInbox } from "../commands/inbox/inbox";
import { inboxLines } from "../output/inbox";
import { simpleCommand } from "./command";

export const inbox = simpleCommand(readInbox, {
  examples: ["pigeon inbox --by andrew"],
  lines: inboxLines,
});
