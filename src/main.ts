import { dispatch } from "./cli/dispatch";
import { EXIT_CODES, toFailure } from "./errors";
import { toJson } from "./lib/json";
import { detectScreen } from "./output/screen";
import { STDERR, STDOUT, tryWrite } from "./output/stream";
import { oneLine } from "./output/text";

/** The one place where an error becomes a message and an exit code. */
async function main(argv: readonly string[]): Promise<number> {
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const json = flags.includes("--json");
  try {
    return await dispatch(argv, json);
  } catch (thrown) {
    const error = toFailure(thrown);
    const { style } = await detectScreen(STDERR);
    const hint = error.hint ? `${style.dim(oneLine(error.hint))}\n` : "";
    const printed = json && tryWrite(STDOUT, `${toJson({ error })}\n`);
    if (!printed) tryWrite(STDERR, `${style.red("error:")} ${oneLine(error.message)}\n${hint}`);
    // To an agent, a hook's exit code 2 would mean that it must not go on.
    return argv[0] === "hook" ? 0 : EXIT_CODES[error.code];
  }
}

main(process.argv.slice(2)).then(process.exit, () => process.exit(EXIT_CODES.internal));
