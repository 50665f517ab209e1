import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Env } from "./scratch";

/** The official client, connected to a real `pigeon mcp` process. */
export async function connectMcp(
  [command = "", ...args]: string[],
  options: { cwd: string; env: Env; name: string; client?: ClientOptions },
): Promise<{ client: Client; transport: StdioClientTransport }> {
  const env = options.env as Record<string, string>;
  const transport = new StdioClientTransport({ command, args, cwd: options.cwd, env, stderr: "ignore" });
  const client = new Client({ name: options.name, version: "1.0.0" }, options.client);
  await client.connect(transport);
  return { client, transport };
}
