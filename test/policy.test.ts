import { expect, test } from "bun:test";
import { violations } from "../scripts/check-policy";

test.each([
  [{ "src/cli/a.ts": "const db = process.env.PIGEON_DB;" }, "only src/config"],
  [{ "src/commands/a.ts": "function claim(db: Db, id: number): void {}" }, "single options object"],
  [{ "src/commands/a.ts": 'import { x } from "../cli/b"; x();' }, "imports point"],
  [{ "src/commands/a.ts": 'import { Database } from "bun:sqlite";' }, "through Drizzle"],
  [{ "src/cli/a.ts": 'import { parseArgs } from "node:util";' }, "citty"],
  [{ "src/main.ts": 'import "./cli/a";', "src/cli/a.ts": 'import "../remote/server";' }, "start-up path"],
])("the policy checker rejects %j", (sources, reason) => {
  expect(violations(sources)).toEqual([expect.stringContaining(reason)]);
});

test("the policy checker allows loading on demand and a destructured options object", () => {
  const sources = {
    "src/main.ts": 'await import("./remote/server");',
    "src/commands/a.ts": "export function claim({ db, id }: Options): void {}",
  };
  expect(violations(sources)).toEqual([]);
});
