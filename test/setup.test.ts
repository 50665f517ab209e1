import { expect, setDefaultTimeout, test } from "bun:test";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { applyEntries, listEntry } from "../src/agents/setup/entries";
import { JSON_FORMAT } from "../src/agents/setup/formats";
import { eventOf, hookOf, worktree } from "./support/agents";
import { project, projectWith, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

/** Every file in the home folder, outside the projects. */
function homeFiles({ home }) {
  const files = readdirSync(home, { recursive: true, encoding: "utf8" }).filter(
    (name) => name.startsWith(".") && !name.endsWith(".lock"),
  );
  return Object.fromEntries(
    files
      .filter((name) => statSync(join(home, name)).isFile())
      .sort()
      .map((name) => [name, readFileSync(join(home, name), "utf8")]),
  );
}

/** Whatever agents this machine has are kept off the PATH. */
function projectWithFiles(files, env = {}) {
  const p = project({ env });
  for (const [name, text] of Object.entries(files)) p.write(join(p.home, name), text);
  return { ...p.with({ PATH: join(p.home, "nothing") }), git: p.git, sh: p.sh };
}

const THEIRS = {
  ".claude/settings.json": `{
    "hooks": {
        "Stop": [
            {
                "hooks": [
                    {
                        "type": "command",
                        "command": "say done"
                    }
                ]
            }
        ]
    },
    "model": "opus"
}
`,
  ".claude.json": '{\n  "userID": "u",\n  "projects": {\n    "/other": {}\n  }\n}',
  ".codex/config.toml": `# mine
model = "m" # why

[mcp_servers.other]
command = "x"

[sandbox_workspace_write]
writable_roots = [
  "/x", # first
]
`,
  ".gemini/settings.json": '\ufeff{\r\n\t// mine\r\n\t"theme": "dark" // why\r\n}\r\n',
};

test("setup connects the installed agents, changes nothing twice, and removal restores their files", () => {
  const p = projectWithFiles(THEIRS, { PIGEON_TOKEN: "s3cret" });
  const before = homeFiles(p);
  const preview = p.json("setup", "--mcp", "--dry-run");
  expect([homeFiles(p), existsSync(dirname(p.db))]).toEqual([before, false]);
  const report = p.json("setup", "--mcp");
  expect(report).toMatchObject({ agents: ["claude", "codex", "gemini"], files: preview.files });
  expect(report.todo.join()).toContain("/hooks");
  const after = homeFiles(p);
  const changed = Object.keys(after).filter((name) => after[name] !== before[name]);
  expect(report.files.map(({ path }) => path).sort()).toEqual(
    changed.map((name) => join(p.home, name)).sort(),
  );
  expect(JSON.stringify(after)).not.toContain("s3cret");
  expect(Bun.TOML.parse(after[".codex/config.toml"])).toMatchObject({
    sandbox_workspace_write: { writable_roots: ["/x", dirname(p.db)] },
    mcp_servers: {
      other: {},
      pigeon: { env_vars: expect.arrayContaining(["PIGEON_URL", "PIGEON_TOKEN", "XDG_CONFIG_HOME"]) },
    },
  });
  expect(after[".agents/skills/pigeon/SKILL.md"]).toContain("pigeon inbox");
  for (const flags of [["--mcp"], []]) expect(p.json("setup", ...flags).files).toEqual([]);
  p.ok("setup", "--remove");
  expect(homeFiles(p)).toEqual(before);
});

test("the hook that setup writes answers in a later worktree, and in no other project", () => {
  const p = projectWithFiles({});
  p.fails(3, "setup");
  p.ok("setup", "codex");
  const [{ command }] = JSON.parse(homeFiles(p)[".codex/hooks.json"]).hooks.SessionStart[0].hooks;
  const other = projectWith(["theirs"]);
  const answer = (place) => p.sh(command, eventOf(place, "codex", "SessionStart")).out;
  expect([answer(worktree(p, "later")), answer(other)]).toEqual([expect.stringContaining("codex-later"), ""]);
});

test("removing one project leaves what another still needs", () => {
  const p = projectWithFiles({});
  const other = project().with(p.env);
  for (const agent of ["claude", "codex"]) other.ok("setup", agent, "--mcp");
  const before = homeFiles(p);
  for (const agent of ["claude", "codex", "gemini"]) p.ok("setup", agent, "--mcp");
  p.ok("setup", "--remove");
  expect(homeFiles(p)).toEqual(before);
});

test("what cannot be parsed, or is the person's own, is left alone", () => {
  const files = {
    ".claude/settings.json": '{ "hooks": ',
    ".claude/skills/pigeon/SKILL.md": "my own",
    ".codex/hooks.json": '{ "hooks": { "Stop": "odd" } }',
    ".codex/config.toml": 'token = "s3cret',
    ".gemini/settings.json": '{ "mcpServers": { "pigeon": { "command": "mine" } } }',
  };
  const p = projectWithFiles(files);
  const { code, out } = p.run("setup", "--mcp");
  expect([code, out.includes("s3cret")]).toEqual([1, false]);
  const { ".gemini/settings.json": _, ...untouched } = files;
  for (const name of Object.keys(untouched).filter((file) => !file.endsWith(".md")))
    expect(out).toContain(`Left ${join(p.home, name)} alone`);
  p.run("setup", "--remove");
  expect(homeFiles(p)).toMatchObject(untouched);
  expect(JSON.parse(homeFiles(p)[".gemini/settings.json"])).toEqual({
    mcpServers: { pigeon: { command: "mine" } },
  });
});

test("comments and hooks that were added beside Pigeon's survive its removal, as do a link and a file's mode", () => {
  const p = projectWithFiles({ "dotfiles/settings.json": "{}\n" });
  const [real, link] = [join(p.home, "dotfiles/settings.json"), join(p.home, ".gemini/settings.json")];
  mkdirSync(dirname(link));
  symlinkSync(real, link);
  chmodSync(real, 0o640);
  p.ok("setup", "gemini");
  const text = readFileSync(real, "utf8");
  p.write(
    real,
    text
      .replace('"AfterTool"', '// keep me\n"AfterTool"')
      .replace('"hooks": [\n', '"hooks": [{ "command": "mine" }, /* me too */\n'),
  );
  p.ok("setup", "--remove");
  const left = readFileSync(real, "utf8");
  expect(Bun.JSONC.parse(left)).toEqual({ hooks: { SessionStart: [{ hooks: [{ command: "mine" }] }] } });
  expect(left).toMatch(/me too.*keep me/s);
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
});

test("an update keeps what the person added to Pigeon's entries, and removal keeps what was theirs", () => {
  const p = projectWithFiles({
    ".codex/hooks.json": '{"hooks":{"Stop":[{"hooks":[{"command":"lint; pigeon hook codex --if-set-up"}]}]}}',
  });
  const [config, skill] = [".codex/config.toml", ".agents/skills/pigeon/SKILL.md"];
  p.write(join(p.home, config), `[sandbox_workspace_write]\nwritable_roots = ["${dirname(p.db)}"]\n`);
  const before = homeFiles(p);
  p.ok("setup", "codex", "--mcp");
  p.write(
    join(p.home, config),
    homeFiles(p)[config].replace(/command = .*/, 'command = "/moved"\ndisabled_tools = ["runTool"] # mine'),
  );
  p.write(join(p.home, skill), `${homeFiles(p)[skill]}My rule.\n`);
  p.ok("setup", "codex");
  expect(homeFiles(p)[config]).toContain('disabled_tools = ["runTool"] # mine');
  expect(homeFiles(p)[config]).not.toContain("/moved");
  p.ok("setup", "--remove");
  expect(homeFiles(p)).toEqual({ ...before, [skill]: expect.stringContaining("My rule.") });
});

test("a removal that had to leave a file alone can be finished, and a project that has moved is let go", () => {
  const p = projectWithFiles({});
  p.ok("setup", "claude", "--mcp");
  renameSync(p.cwd, `${p.cwd}-moved`);
  const moved = p.in(`${p.cwd}-moved`);
  expect(moved.ok("doctor")).toContain("has moved or gone");
  moved.ok("setup", "claude");
  const file = join(p.home, ".claude/settings.json");
  const text = readFileSync(file, "utf8");
  expect(JSON.parse(text).sandbox.filesystem.allowWrite).toEqual([dirname(moved.db)]);
  p.write(file, `// mine\n${text}`);
  expect(moved.ok("doctor")).toContain("will not load");
  p.write(file, "{");
  expect(moved.run("setup", "--remove").code).toBe(1);
  p.write(file, text);
  moved.ok("setup", "--remove");
  expect(homeFiles(p)).toEqual({});
});

test("setup refuses the home folder, and gives no sandbox the folder of a queue that is kept elsewhere", () => {
  const p = projectWithFiles({});
  p.in(p.home).fails(2, "setup", "codex");
  p.with({ PIGEON_DB: join(p.cwd, "team.db") }).ok("setup", "codex");
  expect(homeFiles(p)[".codex/config.toml"]).toBeUndefined();
});

test("doctor checks each connection", async () => {
  const p = projectWithFiles({});
  const finding = () => p.json("doctor").findings.find(({ check }) => check === "codex");
  expect(finding()).toBeUndefined();
  p.ok("setup", "codex");
  expect(finding()).toMatchObject({
    level: "ok",
    message: expect.stringContaining("no session has run its hooks"),
  });
  await hookOf(p, "codex", "SessionStart");
  expect(finding().message).toContain("Connected");
  p.write(join(p.home, ".codex/config.toml"), "[features]\nhooks = false\n");
  expect(finding()).toMatchObject({
    level: "warning",
    message: expect.stringContaining("config.toml"),
    fix: "Run `pigeon setup codex`.",
  });
  p.ok("setup", "codex");
  expect(finding()).toMatchObject({ level: "warning", message: expect.stringContaining("features.hooks") });
});

test("whatever a JSON file's layout, adding and removing an entry gives back the same text", () => {
  const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " // note\n", "/* note */");
  const property = fc.property(
    fc.array(gap, { minLength: 8, maxLength: 8 }),
    fc.constantFrom("", ","),
    fc.constantFrom("list", "fresh"),
    (gaps, comma, key) => {
      const text = ["{", '"a": 1', ",", '"list": [', '"x"', comma, "]", comma, "}"]
        .map((token, index) => token + (gaps[index] ?? ""))
        .join("");
      const edit = (from, wanted) =>
        applyEntries(from, JSON_FORMAT, [listEntry({ list: [key], item: "ours", wanted })]).text;
      const added = edit(text, true);
      expect(Bun.JSONC.parse(added)).toEqual({
        a: 1,
        list: ["x"],
        [key]: key === "list" ? ["x", "ours"] : ["ours"],
      });
      expect(edit(added, false)).toBe(text);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 500 });
});
