import * as z from "zod/mini";
import { named } from "../client/identity";
import { filesOfPlan } from "../client/plan-files";
import type { Routine } from "../client/routines/routine";
import type { Client } from "../commands/client";
import type { Operation } from "../commands/operation";
import { fromProjectTop, projectTop } from "../config/project-paths";
import { lockWait } from "../db/connection";
import { invalid, quote, within } from "../errors";
import {
  bounded,
  coerce,
  type Field,
  type Fields,
  type Input,
  integer,
  isList,
  optional,
  readFields,
  required,
  text,
  type Value,
} from "../input/fields";
import { parseFields, schemaOf } from "../input/schema";
import { LIMITS } from "../input/values";
import { isRecord, keysOf, recordFrom } from "../lib/collections";
import { fit, fits } from "./fit";
import { replyToRead, replyToWrite } from "./replies";

export interface Caller {
  client: () => Promise<Client>;
  by: string;
  signal: AbortSignal;
}

export interface Tool {
  name: string;
  description: string;
  readOnly: boolean;
  fields: Fields;
  /** `params` has been parsed by `fields`. */
  run(params: Record<string, unknown>, caller: Caller): Promise<object>;
  /** The most of any one text that it gives, where it lists records. */
  longestText?: number;
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

const PAGE_ITEMS = 20;
const TEXT_IN_LISTS = 600;
const TEXT_IN_RECORDS = 3000;
/** Under the minute after which clients commonly give up on a call. */
const WAIT_MS = { usual: 30_000, longest: 50_000 };

/** An operation or routine as a tool: the server supplies `by`, a task's `id` is `cardId`, and lists come in pages. */
export function toTool(
  source: Operation | Routine,
  overrides: Partial<Pick<Tool, "name" | "description">> & {
    reply?: (result: object, caller: Caller) => object;
    needsIntent?: boolean;
    undescribed?: readonly string[];
  } = {},
): Tool {
  const isCard = source.input.id?.role === "task";
  const acts = source.input.by?.role === "caller";
  const fields: Fields = {};
  for (const [key, field] of Object.entries<Field>(source.input)) {
    if ((key === "by" && acts) || field.role === "files") continue;
    const name = key === "id" && isCard ? "cardId" : key;
    // The list of tools is sent with every request, so it does not explain what needs no explaining.
    const isPlain = name === "cardId" || overrides.undescribed?.includes(key);
    fields[name] = adapt(key, isPlain ? { ...field, about: "" } : field, overrides.needsIntent);
  }
  const isRead = "writes" in source ? !source.writes : "since" in source.input;
  const pagesBack = "fromNewest" in source && source.fromNewest === true;
  const once = async (input: Input<Fields>, caller: Caller): Promise<object> => {
    const client = await caller.client();
    if ("writes" in source)
      return client.call(source, input, { timeoutMs: lockWait.ms, signal: caller.signal });
    return source.run({
      client,
      input: readFields(source.input, named(source.input, input, caller.by)),
      signal: caller.signal,
    });
  };
  const longestText = "offset" in fields && !source.name.startsWith("show") ? TEXT_IN_LISTS : undefined;
  /** Halves the page until it fits, so that a cut never hides the newest records. */
  const onePage = async (input: Input<Fields>, caller: Caller): Promise<object> => {
    for (let limit = Math.min(Number(input.limit ?? PAGE_ITEMS), 1000); ; limit = Math.ceil(limit / 2)) {
      const result = await once({ ...input, limit }, caller);
      // To resume from this page's cursor would be to skip the older pages.
      const paging = { nextOffset: Number(input.offset ?? 0) + limit, ...(pagesBack && { cursor: null }) };
      const reply = replyToRead(
        { ...result, ...("more" in result && result.more === true && paging) },
        input,
      );
      if (limit === 1 || fits(reply, longestText ?? TEXT_IN_RECORDS)) return reply;
    }
  };
  return {
    name: source.name,
    description: `${source.summary}.${pagesBack ? " The first page has the newest, and nextOffset goes back." : ""}`,
    readOnly: "writes" in source && !source.writes,
    ...overrides,
    fields,
    longestText,
    async run(params, caller): Promise<object> {
      const { cardId, ...parsed } = params;
      const files = source.input.files?.role === "files" && {
        files: filesOfPlan(String(parsed.list), projectTop()),
      };
      const input = { ...parsed, ...files, ...(isCard && { id: cardId }) };
      if ("timeout" in fields) Object.assign(input, { timeout: parsed.timeout ?? WAIT_MS.usual });
      if ("offset" in fields) return onePage(input, caller);
      const result = await once(input, caller);
      if (overrides.reply) return overrides.reply(result, caller);
      return isRead && !("list" in input) ? replyToRead(result) : replyToWrite(result, input, caller.by);
    },
  };
}

export async function callTool(tool: Tool, params: unknown, caller: Caller): Promise<object> {
  const reply = await tool.run(parseFields(tool.fields, asMeant(tool.fields, params ?? {})), caller);
  return fit(reply, tool.longestText);
}

export function jsonSchemaOf(tool: Tool): { type: "object" } {
  const { $schema: _, ...schema } = z.toJSONSchema(schemaOf(tool.fields), { io: "input" });
  return { ...plainSchema(schema), type: "object" };
}

/** Some models refuse a schema with a union, so each value is advertised as its first type. All are still accepted. */
function plainSchema(schema: JsonSchema): JsonSchema {
  // Zod spells out the safe-integer bounds of every integer, which tells a model nothing.
  const { anyOf, type, items, properties, minimum: _, maximum: __, ...rest } = schema;
  if (anyOf?.[0]) return { ...plainSchema(anyOf[0]), ...rest };
  return {
    type: [type].flat()[0],
    ...(items && { items: plainSchema(items as JsonSchema) }),
    ...(properties && {
      properties: recordFrom(keysOf(properties), (key) => plainSchema(properties[key] as JsonSchema)),
    }),
    ...rest,
  };
}

/** Clients send null for a field that they do not use, and lists, numbers and objects as JSON inside a string. */
function asMeant(fields: Fields, params: unknown): unknown {
  if (!isRecord(params)) return params;
  const meant = Object.entries(params).map(([key, given]) => [
    key,
    within(key, () => located(fields[key]?.value, unquoted(fields[key]?.value, given))),
  ]);
  return Object.fromEntries(meant.filter(([, given]) => given !== null));
}

/** A model cannot know the server's folder, so its relative paths start at the project's top. */
function located(value: Value | undefined, given: unknown): unknown {
  const typed = [given].flat();
  return value?.inProject && typed.every((path) => typeof path === "string")
    ? fromProjectTop(typed, projectTop())
    : given;
}

function unquoted(value: Value | undefined, given: unknown): unknown {
  if (!value || typeof given !== "string" || ["text", "clearable", "id"].some((form) => form === value.form))
    return given;
  try {
    const meant: unknown = JSON.parse(given);
    // Anything else in a list's place is its one item, such as the label 1.10.
    return !isList(value) || meant === null ? meant : Array.isArray(meant) ? coerce(value, meant) : given;
  } catch {
    if (isList(value) && /^\s*\[\s*["']/.test(given))
      throw invalid(
        `${quote(given)} looks like a list, but is not JSON.`,
        'Send a list, such as ["a", "b"].',
      );
    return given;
  }
}

function adapt(key: string, field: Field, needsIntent = false): Field {
  if (key === "intent" && needsIntent)
    return required(
      text("why", (value) => bounded(value.trim(), LIMITS.intent)),
      "Why, in at most 120 characters",
    );
  if (key === "timeout")
    return optional(
      integer("ms", 0, WAIT_MS.longest),
      `Milliseconds to wait: ${WAIT_MS.usual} by default, at most ${WAIT_MS.longest}`,
    );
  return field;
}
