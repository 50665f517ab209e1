import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { placeOf, type Settings } from "../config/settings";
import { makeFolderFor } from "../db/folder";
import { createIfMissing, temporaryFolder } from "../lib/file-system";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/** New for every run on a free port. On a chosen port it lasts, so that an open page outlives a restart. */
export function boardKey(settings: Settings, port: number): string {
  const random = crypto.getRandomValues(new Uint8Array(16)).toHex();
  if (port === 0) return random;
  const file = join(dirname(settings.userConfig), "board.key");
  makeFolderFor(file);
  createIfMissing(file, random, 0o600);
  const mac = new Bun.CryptoHasher("sha256", readFileSync(file, "utf8") || random);
  return mac
    .update(`${port} ${placeOf(settings)}`)
    .digest("hex")
    .slice(0, 32);
}

/** Goes through a private file: other users can read a command's arguments, and the URL holds the key. */
export function openInBrowser(url: string): boolean {
  const opener = Bun.which(process.env.BROWSER || OPENERS[process.platform] || "xdg-open");
  if (!opener) return false;
  const folder = temporaryFolder("board");
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const page = join(folder, "open.html");
  writeFileSync(
    page,
    `<!doctype html><meta http-equiv="refresh" content="0; url=${url}"><a href="${url}">Open the board</a>`,
  );
  // Detached, so that Ctrl-C on the board does not close the browser.
  Bun.spawn([opener, page], { stdio: ["ignore", "ignore", "ignore"], detached: true }).unref();
  return true;
}
