import type { Page } from "playwright-core";
import { launchChromium } from "../browser";
import { BINARY } from "../scratch";
import { startServer, stop } from "../servers";
import { millis, percentile, printTable } from "./measure";
import { seededProject } from "./seed";

const [DONE, ACTIVE] = [100_000, 1000];

export async function benchBoard(): Promise<void> {
  const project = seededProject({ done: DONE, pending: ACTIVE });
  const board = await startServer([BINARY, "board", "--no-open", "--json"], project);
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });

  const paints: number[] = [];
  for (let round = 0; round < 7; round++) {
    await page.goto("about:blank");
    const start = Date.now();
    await page.goto(board.url, { waitUntil: "commit" });
    paints.push((await paintedAt(page, `[data-id="${DONE + 1}"]`)) - start);
  }
  const writes: number[] = [];
  for (let id = DONE + 1; id <= DONE + 40; id++) {
    const painted = paintedAt(page, `.claimed [data-id="${id}"]`);
    await Bun.sleep(200 + (id % 20));
    await Bun.spawn([BINARY, "claim", "--intent", "timing"], project).exited;
    const written = Date.now();
    writes.push((await painted) - written);
  }
  await browser.close();
  await stop(board.child);
  printTable(
    "Board in Chromium, with 1,000 active and 100,000 finished tasks",
    ["Measure", "Median", "p95"],
    [
      ["First full paint", millis(percentile(paints, 50)), millis(percentile(paints, 95))],
      ["A CLI write on screen", millis(percentile(writes, 50)), millis(percentile(writes, 95))],
    ],
  );
}

/** When the first frame that holds `selector` has been rendered. */
function paintedAt(page: Page, selector: string): Promise<number> {
  return page.evaluate(async (wanted) => {
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(wanted));
    await new Promise((resolve) => setTimeout(resolve));
    return Date.now();
  }, selector);
}
