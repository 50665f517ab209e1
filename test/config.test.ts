import { expect, setDefaultTimeout, test } from "bun:test";
import { lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const stored = (path) => JSON.parse(readFileSync(path, "utf8"));

test("each source outranks the one before it, and whoami names the winner", () => {
  const p = project();
  expect(p.json("whoami")).toMatchObject({ by: null, source: "default" });
  p.ok("config", "--user", "--by", "andrew");
  expect(p.json("whoami")).toMatchObject({ by: "andrew", source: "user" });
  p.ok("config", "--by", "codex");
  expect(p.ok("whoami")).toContain("codex (project config)");
  const shell = p.with({ PIGEON_BY: "claude" });
  expect(shell.json("config", "--show").config.by).toEqual({
    value: "claude",
    source: "env",
    origin: "PIGEON_BY",
  });
  expect(shell.json("whoami", "--by", "me")).toMatchObject({ by: "me", source: "flag" });
  expect(shell.run("config", "--by", "x").err).toContain("still comes from PIGEON_BY");
  p.ok("config", "--clear-by");
  expect(p.with({ PIGEON_BY: " " }).json("whoami").by).toBe("andrew");
});

test("columns and output follow config, then variables, then flags", () => {
  const p = project();
  p.ok("add", "a");
  p.ok("config", "--columns", "ID, Title", "--output", "table");
  expect(p.ok("list")).toBe("ID  TITLE\n#1  a\n");
  const shell = p.with({ PIGEON_COLUMNS: "id,status", PIGEON_OUTPUT: "normal" });
  expect(shell.ok("list")).toBe("#1  pending\n");
  expect(shell.ok("list", "--columns", "title")).toBe("a\n");
});

test("a save is private, versioned, keeps unknown keys and follows a link", () => {
  const p = project();
  const real = p.write("../dotfiles/pigeon.json", '{ "theme": { "dark": true }, "BY": "old" }');
  p.write(".pigeon/.gitignore", "*");
  const link = join(p.cwd, ".pigeon/config.json");
  symlinkSync(real, link);
  p.ok("config", "--by", "codex");
  expect(stored(real)).toEqual({ version: 1, theme: { dark: true }, by: "codex" });
  expect(statSync(real).mode & 0o777).toBe(0o600);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});

test("simultaneous saves lose nothing", async () => {
  const edits = {
    by: "a",
    columns: "id",
    output: "table",
    require: "claim.by",
    "remote-url": "http://127.0.0.1:1",
    "remote-token": "t",
  };
  for (let round = 0; round < 5; round++) {
    const p = project();
    await Promise.all(
      Object.entries(edits).map(([flag, value]) => p.start("config", `--${flag}`, value).ended),
    );
    expect(Object.keys(stored(join(p.cwd, ".pigeon/config.json")))).toHaveLength(7);
  }
});

test("a config file as editors save it reads like a clean one", () => {
  const p = project();
  p.write(
    ".pigeon/config.json",
    '\ufeff{\r\n\r\n "By": " Codex ",\r\n "columns": "ID, title",\r\n "output": null\r\n}\r\n',
  );
  expect(p.json("config").config).toMatchObject({
    by: { value: "codex" },
    columns: { value: ["id", "title"] },
  });
});

test.each([
  ['{ "by": "a", }', "not valid"],
  ["[]", "JSON object"],
  ['{ "version": 2 }', "version 2"],
  ['{ "output": "wide" }', '"wide"'],
  ['{ "by": {} }', "expected text"],
])("the config %s is refused with its path and the cause", (content, cause) => {
  const p = project();
  const path = p.write(".pigeon/config.json", content);
  const { message } = p.fails(2, "list");
  expect(message).toContain(path);
  expect(message).toContain(cause);
});

test("config can replace a bad value but never overwrites a file it cannot read", () => {
  const p = project();
  const path = p.write(".pigeon/config.json", '{ "output": "wide" }');
  p.ok("config", "--output", "auto");
  p.ok("list");
  p.write(path, "{ oops");
  p.fails(2, "config", "--by", "a");
  expect(readFileSync(path, "utf8")).toBe("{ oops");
});

test("an unrelated config.json beside PIGEON_DB is never adopted", () => {
  const p = project({ env: { PIGEON_DB: "data/q.db" } });
  const other = p.write("data/config.json", '{ "by": "stranger" }');
  expect(p.json("whoami").by).toBeNull();
  expect(p.json("config", "--by", "codex").path).toBe(join(p.cwd, "data/.pigeon/config.json"));
  expect(stored(other)).toEqual({ by: "stranger" });
});

test("no command prints a token", () => {
  const p = project({ env: { PIGEON_LOCAL_ONLY: "1" } });
  let printed = p.ok("config", "--remote-url", "http://127.0.0.1:1", "--remote-token", "hunter2");
  for (const name of ["config", "whoami", "doctor", "status"]) printed += p.ok(name) + p.ok(name, "--json");
  printed += p.run("config", "--remote-token", "hunter2 x").err;
  p.write(".pigeon/config.json", '{ "remoteToken": hunter2 }');
  expect(printed + p.run("doctor").out).not.toContain("hunter2");
});

test("a project's .env and bunfig.toml are not loaded", () => {
  const p = project();
  p.write(".env", "PIGEON_BY=intruder\n");
  p.write("bunfig.toml", 'preload = ["./preload.js"]\n');
  p.write("preload.js", "process.exit(99)");
  expect(p.json("whoami").by).toBeNull();
});
