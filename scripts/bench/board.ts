import type { Page } from "playwright-core";
import { launchChromium } from "../browser";
import { BINARY } from "../scratch";
import { startServer, stop } from "../servers";
import { millis, percentile, printTable, ratio } from "./measure";
import { seededProject } from "./seed";

const DONE = 100_000;

/** The first row is `BASELINE`'s board, if that names a build that can open this one's queues. */
export async function benchBoard(): Promise<void> {
  const browser = await launchChromium();
  const subjects = [];
  for (const [binary, active] of [
    [process.env.BASELINE ?? BINARY, 1000],
    [BINARY, 10_000],
  ] as const) {
    const project = seededProject({ done: DONE, pending: active });
    const board = await startServer([binary, "board", "--no-open", "--json", "--by", "lead"], project);
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const name = `${active.toLocaleString("en")}${binary === BINARY ? "" : ", in the baseline"}`;
    subjects.push({ name, binary, project, board, page, paints: [] as number[], writes: [] as number[] });
  }
  for (let round = 0; round < 9; round++)
    for (const { page, board, paints } of subjects) {
      await page.goto("about:blank");
      const start = Date.now();
      await page.goto(board.url, { waitUntil: "commit" });
      paints.push((await paintedAt(page, ".pending [data-id]")) - start);
      await Bun.sleep(200);
    }
  for (let id = DONE + 1; id <= DONE + 25; id++)
    for (const { page, binary, project, writes } of subjects) {
      const painted = paintedAt(page, `.claimed [data-id="${id}"]`);
      await Bun.sleep(200 + (id % 20));
      await Bun.spawn([binary, "claim", "--intent", "timing"], project).exited;
      const written = Date.now();
      writes.push((await painted) - written);
    }
  await browser.close();
  for (const { board } of subjects) await stop(board.child);
  const cell = (times: number[], first: number[] = times): string =>
    `${millis(percentile(times, 50))}, ${ratio(percentile(times, 50), percentile(first, 50))}`;
  const [first] = subjects;
  printTable(
    "Board in Chromium, with 100,000 finished tasks",
    ["Active tasks", "First full paint", "A CLI write on screen"],
    subjects.map(({ name, paints, writes }) => [
      name,
      cell(paints, first?.paints),
      cell(writes, first?.writes),
    ]),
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
