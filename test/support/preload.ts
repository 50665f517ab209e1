import { afterAll, afterEach, setDefaultTimeout } from "bun:test";
import { buildBinary } from "../../scripts/build";
import { removeScratchFolders } from "../../scripts/scratch";
import { stopEverything } from "./project";

setDefaultTimeout(120_000);
await buildBinary();
afterEach(stopEverything);
afterAll(removeScratchFolders);
