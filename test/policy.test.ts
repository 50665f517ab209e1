import { expect, test } from "bun:test";
import { violations } from "../scripts/check-policy";

test.each([
  [{ "src/cli/a.ts": "const db = process.env.PIGEON_DB;" }, "only src/config"],
  [{ "src/commands/a.ts": "function claim(db: Db, id: number): void {}" }, "single options object"],
  [{ "src/commands/a.ts": 'import { x } from "../cli/b"; x();' }, "imports point"],
  [{ "src/commands/a.ts": 'import { Database } from "bun:sqlite";' }, "through Drizzle"],
  [{ "src/cli/a.ts": 'import { parseArgs } from "node:util";' }, "citty"],
  [{ "src/main.ts": 'import "./cli/a";', "src/cli/a.ts": 'import "../server/serve";' }, "start-up path"],
  [{ "src/board/a.ts": 'import type { B } from "../cli/b";' }, "imports point"],
  [{ "src/board/a.ts": 'await import("../monitor/b");' }, "imports point"],
  [{ "src/loose.ts": "" }, "belongs in one of the folders"],
  [{ "src/commands/a.ts": "db.run(sql`delete from links`);" }, "Drizzle's builder"],
])("the policy checker rejects %j", (sources, reason) => {
  expect(violations(sources)).toEqual([expect.stringContaining(reason)]);
});

test("the policy checker finds a circle among the folders of one layer", () => {
  const sources = {
    "src/commands/a/x.ts": 'import "../b/x";',
    "src/commands/b/x.ts": 'import "../c/x";',
    "src/commands/c/x.ts": 'import type { A } from "../a/x";',
  };
  expect(violations(sources)).toEqual(Array(3).fill(expect.stringContaining("circle")));
});

test("the policy checker allows loading on demand and a destructured options object", () => {
  const sources = {
    "src/main.ts": 'await import("./server/serve");',
    "src/commands/a.ts": "export function claim({ db, id }: Options): void {}",
  };
  expect(violations(sources)).toEqual([]);
});
