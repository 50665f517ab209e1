import { expect, setDefaultTimeout, test } from "bun:test";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratchFolder } from "../scripts/scratch";
import { project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

/** The steps of "Adding a task field" in docs/architecture.md, each as a line to put before another. */
const STEPS = {
  "src/model.ts": ["  claimedBy: string | null;", "  estimate: string;"],
  "src/db/schema/tasks.ts": ["    claimedBy: text(),", "    estimate: text().notNull(),"],
  "src/input/task-fields.ts": [
    "  waitingFor:  ",
    `  estimate: { holds: "line", value: values.title, blank: "unknown", merge: "alone", search: 9,
      column: { caption: "estimate" }, edit: { label: "Estimate", about: "How long" } },`,
  ],
};
const MIGRATION = {
  "src/db/migrations.ts": ["];", ", \"alter table tasks add estimate text not null default 'unknown'\""],
  "src/db/open.ts": [/;\n\/\*\* "Pige"/, " + 1"],
};

function sourceWith(edits) {
  const copy = scratchFolder();
  for (const name of ["src", "drizzle", "package.json", "tsconfig.json"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  for (const [file, [before, added]] of edits) {
    const text = readFileSync(join(copy, file), "utf8");
    writeFileSync(
      join(copy, file),
      text.replace(before, (found) => `${added}\n${found}`),
    );
  }
  return copy;
}

const compiles = (cwd) => Bun.spawnSync([join(ROOT, "node_modules", ".bin", "tsc")], { cwd }).success;

test.each(Object.keys(STEPS))("a task field that is left out of %s is a type error", (file) => {
  expect(compiles(sourceWith(Object.entries(STEPS).filter(([name]) => name !== file)))).toBe(false);
});

test("a task field added as the manual says is edited, shown, searched, exported and merged", () => {
  const source = sourceWith(Object.entries({ ...STEPS, ...MIGRATION }));
  expect(compiles(source)).toBe(true);
  const { out, err } = project().sh(`set -e
    pigeon() { ${process.execPath} ${join(source, "src", "main.ts")} "$@"; }
    pigeon add one --estimate 2h
    pigeon snapshot export | PIGEON_DB=copy.db pigeon snapshot import --file -
    PIGEON_DB=copy.db pigeon update 1 --estimate fortnight
    pigeon db merge --from copy.db --apply
    pigeon add two
    PIGEON_DB=copy.db pigeon db merge --from .pigeon/pigeon.db --apply
    pigeon update 2 --estimate 1d
    PIGEON_DB=copy.db pigeon comment 2 "still at its default here"
    pigeon db merge --from copy.db --apply
    pigeon list --columns id,estimate
    pigeon search fortn
    pigeon show 1`);
  expect(err).not.toContain("error");
  expect(out).toMatch(
    /ESTIMATE\n#1 +fortnight\n#2 +1d\n.*estimate: fortnight\n.*· estimate fortnight.*estimate: 2h → fortnight/s,
  );
});
