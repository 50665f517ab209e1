import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/scratch";
import { project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

test("a release raises the version, dates the changelog and tags, and needs notes and a clean tree", () => {
  const p = project();
  p.git("config", "user.name", "Test");
  p.git("config", "user.email", "test@example.com");
  const release = (part) => p.sh(`${process.execPath} ${join(ROOT, "scripts/release.ts")} ${part}`);
  const commit = () => p.git("add", ".") + p.git("commit", "-m", "Change");
  p.write("package.json", '{ "version": "0.1.3" }');
  p.write("CHANGELOG.md", "## Unreleased\n\n## 0.1.3\n\nOld.\n");
  expect(release("patch").err).toContain("Commit or stash");
  commit();
  expect(release("patch").err).toContain("Describe the changes");
  for (const [part, version] of [
    ["patch", "0.1.4"],
    ["minor", "0.2.0"],
  ]) {
    p.write("CHANGELOG.md", `## Unreleased\n\nA ${part} change.\n`);
    commit();
    release(part);
    expect(p.git("describe")).toBe(`v${version}\n`);
    expect(JSON.parse(p.git("show", "HEAD:package.json")).version).toBe(version);
    expect(readFileSync(join(p.cwd, "CHANGELOG.md"), "utf8")).toStartWith(`## ${version} (`);
  }
});
