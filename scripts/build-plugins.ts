import { join } from "node:path";
import type { BunPlugin } from "bun";
import { pageAssets } from "../src/board/assets";
import { ROOT } from "./scratch";

export const MAIN = join(ROOT, "src", "main.ts");

/**
 * The bundler cuts a chunk for each set of entry points that share a module, and every chunk costs load
 * time. With every module importing the entry, all that the entry needs ends up in one chunk.
 */
export const oneStartUpChunk: BunPlugin = {
  name: "one start-up chunk",
  setup(build): void {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      if (path === MAIN || !path.startsWith(join(ROOT, "src"))) return undefined;
      return { contents: `${await Bun.file(path).text()}\nimport ${JSON.stringify(MAIN)};`, loader: "ts" };
    });
  },
};

/**
 * Drizzle's `is()` follows a failed `instanceof` with a slow walk meant for apps that load two copies of
 * Drizzle, and it runs some ten times for each piece of a query. A bundle has one copy.
 */
export const singleDrizzle: BunPlugin = {
  name: "single Drizzle",
  setup(build): void {
    build.onLoad({ filter: /drizzle-orm[/\\]entity\.js$/ }, async ({ path }) => {
      const source = await Bun.file(path).text();
      const signature = "function is(value, type) {";
      if (!source.includes(signature)) throw new Error("Drizzle's is() has changed; review this plugin.");
      return {
        contents: source.replace(signature, `${signature} return value instanceof type;`),
        loader: "js",
      };
    });
  },
};

/** Puts the bundled board into the build, in place of the code that would bundle it at run time. */
export const embeddedPage: BunPlugin = {
  name: "embedded page",
  async setup(build): Promise<void> {
    const contents = `export const pageAssets = async () => (${JSON.stringify(await pageAssets())});`;
    build.onLoad({ filter: /board[/\\]assets\.ts$/ }, () => ({ contents, loader: "js" }));
  },
};

/** Leaves out what only `serve`, `board` and `mcp` load. */
export const withoutServers: BunPlugin = {
  name: "without servers",
  setup(build): void {
    build.onLoad({ filter: /src[/\\](remote|board|mcp)[/\\](server|assets)\.ts$/ }, () => ({
      contents: "",
      loader: "js",
    }));
  },
};
