import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../scripts/scratch";
import { project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const pages = ["README.md", "skills/pigeon/SKILL.md", ...new Bun.Glob("docs/*.md").scanSync(ROOT)];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const examplesOf = (page) =>
  Array.from(read(page).matchAll(/^```sh\n(.*?)^```/gms), (match) => match[1]).join("");

test.each(pages.filter(examplesOf))("the examples in %s run in order in a new project", (page) => {
  const p = project();
  p.git("config", "user.name", "Test");
  p.git("config", "user.email", "test@example.com");
  const { code, err } = p.sh(`set -eo pipefail\n${examplesOf(page)}`);
  expect(code === 0 ? "" : `exit ${code}: ${err}`).toBe("");
});

test("every link between pages leads somewhere", () => {
  const links = pages.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!https:)([^)#]+)/g), (match) => join(dirname(page), match[1])),
  );
  expect(links).not.toBeEmpty();
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});
