import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./scratch";

/** Source text by path from the project's root. */
export type Sources = Record<string, string>;

/** Each folder of `src` imports only from those on the lines below it. */
const LAYERS = [
  ["main"],
  ["cli"],
  ["monitor", "board", "mcp"],
  ["doctor"],
  ["agents"],
  ["output"],
  ["client"],
  ["server", "transfer"],
  ["config"],
  ["commands"],
  ["db", "input"],
  ["lib"],
  ["model", "errors"],
];
const EVERYDAY = /^src\/(main|cli\/(queue|messages|handoffs|inbox|agents\/hook|tasks\/\w+))\.ts$/;
const ON_DEMAND =
  /^(src\/(server|mcp|monitor|board|transfer|agents\/setup)\/|elysia|@elysiajs|@modelcontextprotocol|@bomb\.sh|preact|picocolors|jsonc-parser|markdown-it|@decimalturn|zod|node:(os|util|child_process))/;
const CORE = /^src\/(commands|db|input)\//;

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
  [/^src\/(?!db\/)/, /from "bun:sqlite"/, "reach the database through Drizzle"],
  [
    /^src\/(?!db\/|commands\/search\/text-index)/,
    /\bdb\.(all|get|values|run)\b|\bsqlite\.(run|prepare|query)\b/,
    "write queries with Drizzle's builder",
  ],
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
    if (path.startsWith("src/commands/")) {
      found.push(...manyParameters(text).map((name) => `${path}: ${name} must take a single options object`));
    }
  }
  return [...found, ...directionViolations(sources), ...startUpViolations(sources)];
}

/** Imports of types and imports on demand count too. */
function directionViolations(sources: Sources): string[] {
  const found: string[] = [];
  const topOf = (path: string): string => (path.split("/")[1] ?? "").replace(/\.ts$/, "");
  const layerOf = (path: string): number => LAYERS.findIndex((layer) => layer.includes(topOf(path)));
  const siblings = new Map<string, Set<string>>();
  for (const [path, text] of Object.entries(sources)) {
    if (layerOf(path) < 0) found.push(`${path}: belongs in one of the folders of the layout`);
    for (const [, specifier = ""] of text.matchAll(/\b(?:from|import|require)\s*\(?"(\.[^"]*)"/g)) {
      const target = join(dirname(path), specifier);
      if (!target.startsWith("src/")) continue;
      const [from, to] = [dirname(path), dirname(target)];
      if (topOf(path) !== topOf(target)) {
        if (layerOf(target) <= layerOf(path))
          found.push(`${path}: imports point down the layout, not to ${target}`);
      } else if (from !== to && dirname(from) === dirname(to)) {
        siblings.set(from, (siblings.get(from) ?? new Set<string>()).add(to));
      }
    }
  }
  for (const [folder, imported] of siblings) {
    const reached = new Set(imported);
    for (const next of reached) for (const further of siblings.get(next) ?? []) reached.add(further);
    if (reached.has(folder)) found.push(`${folder}: is part of a circle of folders`);
  }
  return found;
}

function startUpViolations(sources: Sources): string[] {
  const found: string[] = [];
  const reached = new Set(Object.keys(sources).filter((path) => EVERYDAY.test(path)));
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
