import type { Env } from "./scratch";

export interface Server {
  url: string;
  child: Bun.Subprocess;
}

/** Starts a server that prints `{ url }` once it listens. */
export async function startServer(
  command: string[],
  { cwd, env }: { cwd: string; env: Env },
): Promise<Server> {
  const child = Bun.spawn(command, { cwd, env, stderr: "ignore" });
  const { value } = await child.stdout.getReader().read();
  const line = new TextDecoder().decode(value);
  if (!line.includes('"url"')) throw new Error(`${command.join(" ")} did not start: ${line}`);
  return { url: JSON.parse(line).url, child };
}

export async function stop(child: Bun.Subprocess): Promise<void> {
  child.kill();
  await child.exited;
}

export async function post(url: string, body: object): Promise<void> {
  const reply = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  const text = await reply.text();
  if (!reply.ok) throw new Error(`${url}: ${reply.status} ${text}`);
}
