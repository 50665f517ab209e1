import { LocalQueue } from "../client/local";
import { initQueue } from "../commands/queue/status";
import { invalid } from "../errors";
import { bounded, optional, text, toggle } from "../input/fields";
import { path, port } from "../input/values";
import { toJson } from "../lib/json";
import { notify, STDOUT, writeLines } from "../output/stream";
import { oneLine } from "../output/text";
import { isLoopback, listen } from "../server/http";
import { command } from "./command";

export const serve = command({
  summary: "Serve this queue to other machines over private HTTP",
  examples: [
    "pigeon serve",
    "PIGEON_TOKEN=secret pigeon serve --host 100.x.y.z --port 8787 --db /data/team.db",
  ],
  fields: {
    host: optional(
      text("address", (value) => bounded(value.trim(), 253)),
      "The address to listen on (default 127.0.0.1)",
    ),
    port: optional(port, "The port; 0 picks a free one (default 8787)"),
    db: optional(path, "The queue file (default: this project's)"),
    noAuth: optional(toggle, "Listen beyond this machine with no token"),
  },
  async run({ args: { host = "127.0.0.1", port = 8787, noAuth }, session, json }): Promise<null> {
    const settings = session.settings();
    // A token in a config file is for another server, and may have come with the repository.
    const token = settings.remoteToken.source === "env" ? settings.remoteToken.value : null;
    const loopback = isLoopback(host);
    if (token && noAuth)
      throw invalid("--no-auth cannot be combined with PIGEON_TOKEN.", "Drop one of them.");
    if (!token && !noAuth && !loopback) {
      throw invalid(
        `Listening on ${host} needs a token.`,
        "Set PIGEON_TOKEN, or add --no-auth if the network is trusted.",
      );
    }

    const { signal } = session.keepRunning();
    const queue = new LocalQueue({ settings, lasting: true, onNotice: session.onNotice });
    const app = (await import("../server/serve")).createApp({ queue, token, loopback, signal, log });
    const onListening = async (url: string): Promise<void> => {
      await queue.call(initQueue, {});
      const banner = oneLine(`Serving ${queue.place} at ${url} ${token ? "(token required)" : "(no token)"}`);
      writeLines(STDOUT, [json ? toJson({ url, db: queue.place }) : banner]);
    };
    await listen({ app, host, port, signal, onListening }).finally(() => queue.close());
    return null;
  },
});

function log(line: string): void {
  notify(`${new Date().toISOString()} ${line}`);
}
