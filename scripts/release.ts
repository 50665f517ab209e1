import { mustRun } from "./scratch";

/** Raises the version, dates the changelog, commits and tags. Pushing the tag is what publishes. */
const part = process.argv[2];
const UNRELEASED = /^## Unreleased\n(?=\s*[^\s#]|\s*###)/m;

if (part !== "patch" && part !== "minor") throw new Error("Name the part to raise: patch or minor.");
if (mustRun(["git", "status", "--porcelain"])) throw new Error("Commit or stash your changes first.");
const changelog = await Bun.file("CHANGELOG.md").text();
if (!UNRELEASED.test(changelog))
  throw new Error('Describe the changes under "## Unreleased" in CHANGELOG.md first.');

const manifest = await Bun.file("package.json").text();
const current: string = JSON.parse(manifest).version;
const [major = 0, minor = 0, patch = 0] = current.split(".").map(Number);
const version = part === "minor" ? `${major}.${minor + 1}.0` : `${major}.${minor}.${patch + 1}`;

await Bun.write("package.json", manifest.replace(`"version": "${current}"`, `"version": "${version}"`));
await Bun.write(
  "CHANGELOG.md",
  changelog.replace(UNRELEASED, `## ${version} (${new Date().toISOString().slice(0, 10)})\n`),
);
mustRun(["git", "commit", "--all", "--message", `Release ${version}`]);
mustRun(["git", "tag", "--annotate", `v${version}`, "--message", `Pigeon ${version}`]);
console.log(`Tagged v${version}. To publish: git push && git push --tags`);
