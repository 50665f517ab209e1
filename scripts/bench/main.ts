import { cpus } from "node:os";
import { buildBinary } from "../build";
import { benchBoard } from "./board";
import { benchCalls } from "./calls";
import { benchCharacters } from "./characters";
import { benchBaseline, benchEveryday, benchRoutes } from "./everyday";
import { benchFormats } from "./formats";
import { benchLive } from "./live";
import { benchMessages } from "./messages";
import { benchOverlaps } from "./overlaps";
import { benchPlanning } from "./planning";
import { benchRemote } from "./remote";
import { benchSessions } from "./sessions";
import { benchSwarm } from "./swarm";
import { benchTransfer } from "./transfer";
import { benchPeers } from "./versus";

const SUITES: Record<string, () => Promise<void>> = {
  everyday: benchEveryday,
  baseline: benchBaseline,
  characters: benchCharacters,
  peers: benchPeers,
  routes: benchRoutes,
  calls: benchCalls,
  messages: benchMessages,
  swarm: benchSwarm,
  overlaps: benchOverlaps,
  planning: benchPlanning,
  sessions: benchSessions,
  live: benchLive,
  remote: benchRemote,
  board: benchBoard,
  formats: benchFormats,
  transfer: benchTransfer,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
await buildBinary();
console.log(
  `Bun ${Bun.version}, ${process.platform} ${process.arch}, ${cpus().length} cores, ${cpus()[0]?.model}`,
);
for (const name of chosen) {
  const suite = SUITES[name];
  if (!suite) throw new Error(`No suite "${name}". Choose from: ${Object.keys(SUITES).join(", ")}.`);
  await suite();
}
