import { afterAll, afterEach } from "bun:test";
import { buildBinary } from "../../scripts/build";
import { removeScratchFolders } from "../../scripts/scratch";
import { stopEverything } from "./project";

await buildBinary();
afterEach(stopEverything);
afterAll(removeScratchFolders);
