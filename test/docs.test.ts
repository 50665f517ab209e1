import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { commandReference, leaves, REFERENCE } from "../scripts/reference";
import { ROOT } from "../scripts/scratch";
import { readWords } from "../src/cli/arguments";
import { root } from "../src/cli/root";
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
  // The skill is written for an agent, which has a name without giving one.
  const { code, err } = (page.startsWith("skills") ? p.with({ CLAUDECODE: "1" }) : p).sh(
    `set -eo pipefail\n${examplesOf(page)}`,
  );
  expect(code === 0 ? "" : `exit ${code}: ${err}`).toBe("");
});

test("every link between pages leads somewhere", () => {
  const links = pages.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!https:)([^)#]+)/g), (match) => join(dirname(page), match[1])),
  );
  expect(links).not.toBeEmpty();
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});

test("the command reference is current; `bun run docs` rewrites it", async () => {
  expect(readFileSync(REFERENCE, "utf8")).toBe(await commandReference());
});

test("every example in the help is a valid command line", async () => {
  const p = project();
  for (const { path, command } of await leaves(root.subCommands)) {
    for (const example of command.meta.examples) {
      const [line] = /(?<=pigeon )[^|)]*/.exec(example.replace("--version", "version"));
      const argv = p.sh(`printf '%s\\0' ${line}`).out.split("\0").slice(0, -1);
      expect(argv.slice(0, path.length)).toEqual(path);
      const words = readWords(argv.slice(path.length), command.args(), example);
      await command.setup({ args: words, data: {} });
    }
  }
});
