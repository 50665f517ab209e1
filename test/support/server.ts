import { afterTest, eventually, project } from "./project";

export const TOKEN = "s3cret-token";

/** A real `pigeon serve` for the project, and a second project whose commands go to it. */
export async function serving(host, { token = TOKEN, port = 0 } = {}) {
  const server = host.with({ PIGEON_TOKEN: token }).start("serve", "--port", `${port}`, "--json");
  const { url } = await eventually(() => JSON.parse(server.seen.out));
  const clientOf = (address) => project({ git: false, env: { PIGEON_URL: address, PIGEON_TOKEN: token } });
  const restart = () => serving(host, { token, port: new URL(url).port });
  return { ...server, url, client: clientOf(url), clientOf, restart };
}

/** A stand-in on loopback. Use it with `start`, not `run`, which would block this process. */
export function mockServer(fetch) {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch });
  afterTest(() => void server.stop(true));
  return `http://127.0.0.1:${server.port}`;
}
