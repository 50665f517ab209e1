import { version } from "../../package.json";
import { RemoteQueue } from "../client/remote";
import type { Settings } from "../config/settings";
import { type Finding, passed, warning } from "./finding";

/** Each way of failing has its own error: unreachable, wrong token, not Pigeon, another protocol. */
export async function checkRemote(url: string, settings: Settings): Promise<Finding[]> {
  const server = await new RemoteQueue(url, { settings }).health();
  if (server.version === version) return [passed("remote", `${url} answers, with Pigeon ${version}.`)];
  const message = `Version mismatch: ${url} runs Pigeon ${server.version} and this is ${version}.`;
  return [warning("remote", message, "Run the same Pigeon version on both machines.")];
}
