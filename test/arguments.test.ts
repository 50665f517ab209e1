import { expect, setDefaultTimeout, test } from "bun:test";
import { version } from "../package.json";
import { root } from "../src/cli/root";
import { project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

test.each([
  [["lsit"], "pigeon list"],
  [["constructor"], "--help"],
  [["claim", "--bye", "codex"], "--by"],
  [["list", "-all"], "--all"],
  [["list", "all"], "--all"],
  [["list", "--all=false"], "--help"],
  [["add", "two", "words"], "Quote"],
  [["add", "--title", "a"], "TITLE takes no flag"],
  [["add", "a", "--note"], "--note VALUE"],
  [["add", "a", "--note", "--priority", "high"], "--note=VALUE"],
  [["add", "a", "--note", "x", "--note", "y"], "once"],
  [["add", "a", "--priority", "hihg"], "high"],
  [["add", "-x"], "`--`"],
  [["--by", "codex", "claim"], "after the command"],
])("%j is an error with a suggestion", (args, suggestion) => {
  const p = project({ git: false });
  const { code, out, err } = p.run(...args);
  expect({ code, out }).toEqual({ code: 2, out: "" });
  expect(err).toContain(suggestion);
});

test("text that starts with a dash round-trips", () => {
  const p = project();
  for (const text of ["- a list item", "--force is broken", "-1", "---"]) {
    expect(p.json("add", text, "--note", text).task).toMatchObject({ title: text, note: text });
  }
  for (const text of ["--no-verify", "-h", "--help", "--json"]) {
    const { task } = JSON.parse(p.ok("add", "--json", `--note=${text}`, "--", text));
    expect(task).toMatchObject({ title: text, note: text });
  }
  expect(p.json("update", "1", "--note", "--no-cache").task.note).toBe("--no-cache");
  expect(p.json("update", "1", "--note", "-h").task.note).toBe("-h");
  expect(p.ok("add", "--", "--json")).toStartWith("Added");
});

test("every command's help leads with examples and is plain when piped", () => {
  const p = project({ git: false });
  for (const path of [[], ...Object.keys(root.subCommands).map((name) => [name])]) {
    const help = p.ok(...path, "--help");
    expect(help.split("\n")[2]).toBe("EXAMPLES");
    expect(help).toBe(Bun.stripANSI(help));
  }
  expect(p.ok("help", "add")).toBe(p.ok("add", "-h"));
  expect(p.ok("--version")).toBe(`${version}\n`);
});

test.each([
  "init",
  "status",
  "list",
  "log",
  "config",
  "columns",
  "requirements",
  "identity",
  "remote",
  "whoami",
  "doctor",
  "--version",
  "--help",
])("%s prints exactly one JSON object under --json", (name) => {
  const out = project().ok(name, "--json");
  expect(out.trimEnd()).not.toContain("\n");
  expect(JSON.parse(out)).toBeObject();
});
