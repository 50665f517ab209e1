import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isOutage, messageOf, toFailure } from "../../errors";
import { call, type InputOf, type Operations, type ResultOf } from "./api";
import { useBoard } from "./board";

export interface Answer<Result> {
  /** The last answer, which stays while the next is on its way. */
  data?: Result;
  problem?: string;
}

/** Keeps an operation's result current. One call runs at a time; however many changes come during it, one more follows. */
export function useQuery<Name extends keyof Operations>(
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

/** A limit that grows, for a list that is read again from its start. */
export function useLimit(first: number): [limit: number, showMore: () => void] {
  const [limit, setLimit] = useState(first);
  return [limit, () => setLimit(2 * limit)];
}
