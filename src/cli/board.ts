import { boardKey, openInBrowser } from "../board/access";
import { queueStatus } from "../commands/queue/status";
import { optional, toggle } from "../input/fields";
import { by, port } from "../input/values";
import { toJson } from "../lib/json";
import { notify, STDOUT, writeLines } from "../output/stream";
import { listen } from "../server/http";
import { command } from "./command";

export const board = command({
  summary: "Show the live board in a browser",
  examples: ["pigeon board", "pigeon board --by andrew --port 7070 --no-open"],
  fields: {
    port: optional(port, "The port on 127.0.0.1 (default: a free one)"),
    noOpen: optional(toggle, "Only print the address"),
    by,
  },
  detectsNoAgent: true,
  async run({ args: { port = 0, noOpen }, session, json }): Promise<null> {
    const { signal } = session.keepRunning();
    // A queue that cannot be used should fail here, not in the browser.
    await session.call(queueStatus, {});
    const key = boardKey(session.settings(), port);
    const assets = await (await import("../board/assets")).pageAssets();
    const app = (await import("../board/server")).createBoard({ session, assets, key, signal });
    const onListening = async (origin: string): Promise<void> => {
      const url = `${origin}/#${key}`;
      writeLines(STDOUT, [json ? toJson({ url }) : url]);
      const opened = !noOpen && openInBrowser(url);
      notify(
        `${opened ? "Opening it in your browser." : "Open it in a browser on this machine."} Ctrl-C stops the board.`,
      );
    };
    await listen({ app, host: "127.0.0.1", port, signal, onListening });
    return null;
  },
});
