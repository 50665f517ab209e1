import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./scratch";

/** Source text by path from the project's root. */
export type Sources = Record<string, string>;

const ON_DEMAND =
  /^(src\/(remote|mcp|monitor|board|transfer)\/|elysia|@elysiajs|@modelcontextprotocol|@bomb\.sh|preact|picocolors|drizzle-orm\/bun-sqlite|zod|node:(fs|os|util|child_process))/;
const CORE = /^src\/(commands|db|input)\//;
const SURFACE = /^src\/(cli|client|config|output|doctor|remote|mcp|monitor|board|transfer)\//;

/** Each rule: the files it covers, the text they may not contain, and why. */
const RULES: [files: RegExp, forbidden: RegExp, reason: string][] = [
  [
    /^src\/(?!config\/)/,
    /env(\.|\[["'`])PIGEON_|PIGEON_\w+[^}\n]*} = (process|Bun)\.env/,
    "only src/config reads PIGEON_* variables",
  ],
  [
    CORE,
    /\bconsole\.|\b(process|Bun)\.(env|stdout|stderr|exit)/,
    "commands and the database neither print nor read the environment",
  ],
  [/^src\/(?!db\/|config\/save)/, /from "bun:sqlite"/, "reach the database through Drizzle"],
  [/^src\/(?!cli\/)/, /from "citty"/, "only src/cli defines commands"],
  [
    /^src\//,
    /\bparseArgs\b|from "(commander|yargs|minimist)"/,
    "arguments are checked against the citty definitions",
  ],
  [/^src\/(?!main\.ts)/, /process\.exit\(/, "only src/main.ts ends the process"],
  [/^src\//, /\bconsole\./, "print through src/output/stream.ts"],
];

export function violations(sources: Sources): string[] {
  const found: string[] = [];
  for (const [path, text] of Object.entries(sources)) {
    for (const [files, forbidden, reason] of RULES) {
      if (files.test(path) && forbidden.test(text)) found.push(`${path}: ${reason}`);
    }
    if (CORE.test(path)) {
      const surfaces = importsOf(path, sources).filter(({ target }) => SURFACE.test(target));
      found.push(
        ...surfaces.map(({ target }) => `${path}: imports point from surfaces to commands, not to ${target}`),
      );
    }
    if (path.startsWith("src/commands/")) {
      found.push(...manyParameters(text).map((name) => `${path}: ${name} must take a single options object`));
    }
  }
  return [...found, ...startUpViolations(sources)];
}

function startUpViolations(sources: Sources): string[] {
  const found: string[] = [];
  const reached = new Set(["src/main.ts"]);
  for (const path of reached) {
    for (const { target, lazy } of importsOf(path, sources)) {
      if (lazy) continue;
      if (ON_DEMAND.test(target))
        found.push(`${path}: ${target} must stay off the start-up path; use import()`);
      else if (target in sources) reached.add(target);
    }
  }
  return found;
}

function importsOf(path: string, sources: Sources): { target: string; lazy: boolean }[] {
  const loader = path.endsWith(".tsx") ? "tsx" : "ts";
  return new Bun.Transpiler({ loader }).scanImports(sources[path] ?? "").map((entry) => ({
    target: entry.path.startsWith(".") ? `${join(dirname(path), entry.path)}.ts` : entry.path,
    lazy: entry.kind !== "import-statement",
  }));
}

/** The functions with more than one parameter, found once types and destructuring are stripped. */
function manyParameters(text: string): string[] {
  const code = new Bun.Transpiler({ loader: "ts" })
    .transformSync(text)
    .replace(/\(\{(?:[^{}]|\{[^{}]*\})*\}/g, "(options");
  return Array.from(
    code.matchAll(/\b(?:function (\w+)|(run))\([^()]*,[^()]*\) \{/g),
    (match) => match[1] ?? "run",
  );
}

if (import.meta.main) {
  const paths = [...new Bun.Glob("src/**/*.{ts,tsx}").scanSync(ROOT)];
  const found = violations(
    Object.fromEntries(paths.map((path) => [path, readFileSync(join(ROOT, path), "utf8")])),
  );
  console.log(found.length > 0 ? found.join("\n") : `Policy holds in ${paths.length} files.`);
  process.exit(found.length > 0 ? 1 : 0);
}
