import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { InputOf, OperationName, ResultOf } from "../../commands/table";
import { isOutage, messageOf, toFailure } from "../../errors";
import { call } from "./api";
import { useBoard } from "./board";
import { Button } from "./forms";

interface Answer<Result> {
  /** The last answer, which stays while the next is on its way. */
  data?: Result;
  problem?: string;
}

/** Keeps an operation's result current. One call runs at a time; however many changes come during it, one more follows. */
export function useQuery<Name extends OperationName>(
  name: Name,
  input: InputOf<Name> | null,
): Answer<ResultOf<Name>> {
  const { version } = useBoard();
  const [answer, setAnswer] = useState<Answer<ResultOf<Name>>>({});
  const loader = useRef({ input, isQueued: false, running: Promise.resolve() }).current;
  loader.input = input;
  const load = async (): Promise<void> => {
    loader.isQueued = false;
    try {
      setAnswer(loader.input ? { data: await call(name, loader.input) } : {});
    } catch (error) {
      // The banner tells of a lost connection.
      if (!isOutage(error) && toFailure(error).code !== "unauthorized")
        setAnswer({ problem: messageOf(error) });
    }
  };
  useLayoutEffect(() => {
    if (!loader.isQueued) loader.running = loader.running.then(load);
    loader.isQueued = true;
  }, [JSON.stringify(input), version]);
  return answer;
}

/** For a list that a limit cuts. `more` is the button that reads it again from its start, twice as long. */
export function usePages<Name extends OperationName>(
  name: Name,
  input: InputOf<Name> | null,
  first = 50,
): Answer<ResultOf<Name>> & { more: VNode | null } {
  const [limit, setLimit] = useState(first);
  const answer = useQuery(name, input && { ...input, limit });
  const more = (
    <Button class="more" onClick={() => setLimit(2 * limit)}>
      Show more
    </Button>
  );
  return { ...answer, more: (answer.data as { more?: boolean } | undefined)?.more ? more : null };
}
