import { type Browser, chromium } from "playwright-core";

/** Headless Chromium from the PATH, or from CHROMIUM. */
export function launchChromium(): Promise<Browser> {
  const names = [process.env.CHROMIUM ?? "chromium", "chromium-browser", "google-chrome"];
  const executablePath = names.map((name) => Bun.which(name)).find(Boolean);
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to its path.");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
}
