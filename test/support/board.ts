import { expect } from "bun:test";
import { afterTest, eventually, project } from "./project";

export async function startBoard(p, ...flags) {
  const board = p.start("board", "--json", ...flags);
  return { ...board, url: await eventually(() => new URL(JSON.parse(board.seen.out).url)) };
}

export async function openBoard(browser, p, ...flags) {
  const board = await startBoard(p, "--no-open", ...flags);
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const [requests, errors] = [[], []];
  page.setDefaultTimeout(20_000);
  page.on("request", (request) => requests.push(request)).on("pageerror", (error) => errors.push(error));
  afterTest(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(board.url.href);
  await page.getByText("Live", { exact: true }).waitFor();
  const column = (status) => page.getByRole("region", { name: status, exact: true });
  return {
    board,
    page,
    requests,
    column,
    card: (id, status) => (status ? column(status) : page).locator(`[data-id="${id}"]`),
    button: (name) => page.getByRole("button", { name, exact: true }),
    shown: () =>
      page.locator("[data-id]").evaluateAll((cards) => cards.map((card) => card.dataset.id).join()),
  };
}

export const taskOf = (p, id) => p.json("show", `${id}`).task;
export const kinds = (p, id) => p.json("show", `${id}`).history.map(({ kind }) => kind);

export function withTasks(...titles) {
  const p = project();
  for (const title of titles) p.ok("add", title);
  return p;
}
