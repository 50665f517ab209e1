import { cpus } from "node:os";
import { buildBinary } from "../build";
import { benchBoard } from "./board";
import { benchCharacters } from "./characters";
import { benchBaseline, benchEveryday, benchRoutes } from "./everyday";
import { benchFeatures } from "./features";
import { benchFormats } from "./formats";
import { benchLive } from "./live";
import { benchOverlaps } from "./overlaps";
import { benchRemote } from "./remote";
import { benchScale } from "./scale";
import { benchPeers } from "./versus";

const SUITES: Record<string, () => Promise<void>> = {
  everyday: benchEveryday,
  baseline: benchBaseline,
  characters: benchCharacters,
  peers: benchPeers,
  routes: benchRoutes,
  scale: benchScale,
  features: benchFeatures,
  overlaps: benchOverlaps,
  live: benchLive,
  remote: benchRemote,
  board: benchBoard,
  formats: benchFormats,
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
