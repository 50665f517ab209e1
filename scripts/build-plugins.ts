import { join } from "node:path";
import type { BunPlugin } from "bun";
import { pageAssets } from "../src/board/assets";
import { ROOT } from "./scratch";

export const MAIN = join(ROOT, "src", "main.ts");

/** Puts the bundled board into the build, in place of the code that would bundle it at run time. */
export const embeddedPage: BunPlugin = {
  name: "embedded page",
  async setup(build): Promise<void> {
    const contents = `export const pageAssets = async () => (${JSON.stringify(await pageAssets())});`;
    build.onLoad({ filter: /board[/\\]assets\.ts$/ }, () => ({ contents, loader: "js" }));
  },
};

/** Leaves out the large parts that everyday commands never run. `bin/pigeon.js` lists the words that need them. */
export const everydayOnly: BunPlugin = {
  name: "everyday only",
  setup(build): void {
    build.onLoad({ filter: /src[/\\](server|board|mcp)[/\\](serve|server|assets)\.ts$/ }, () => ({
      contents: "",
      loader: "js",
    }));
    build.onLoad({ filter: /node_modules[/\\](markdown-it|@decimalturn)[/\\]/ }, () => ({
      contents: "module.exports = {};",
      loader: "js",
    }));
  },
};

/**
 * The compiler keeps an unused import of a Node module, and citty's of `node:util` is a twentieth of a call.
 * The ordinary bundler drops it, so citty goes through that first.
 */
export const treeShakenCitty: BunPlugin = {
  name: "tree-shaken citty",
  async setup(build): Promise<void> {
    const entry = join(ROOT, "citty.js");
    const files = { [entry]: 'export { defineCommand, renderUsage } from "citty";' };
    const { outputs } = await Bun.build({ entrypoints: [entry], files, target: "bun" });
    const contents = (await outputs[0]?.text()) ?? "";
    build.onLoad({ filter: /citty[/\\]dist[/\\]index\.mjs$/ }, () => ({ contents, loader: "js" }));
  },
};
