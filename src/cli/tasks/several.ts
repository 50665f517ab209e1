/** Commands that take one id or several. */

import type { Session } from "../../client/session";
import type { Operation } from "../../commands/operation";
import { type Fields, required } from "../../input/fields";
import * as values from "../../input/values";
import type { Task } from "../../model";
import type { Screen } from "../../output/screen";
import type { Report } from "../command";

export const idsField = required(values.ids, "One or more ids or uids; several are all or nothing");

/** With one id the JSON is the operation's own. With more it is `{ tasks }`. */
export async function reportOnEach<Result extends { task: Task }>(options: {
  session: Session;
  operation: Operation<Fields, Result>;
  args: { id: values.Ref[] };
  lines: (result: Result, screen: Screen) => string[];
  /** Put between the tasks' lines. */
  between?: string[];
  onResult?: (result: Result) => void;
}): Promise<Report> {
  const { session, operation, lines, between = [], onResult } = options;
  const { id: ids, ...rest } = options.args;
  const report = (data: object, results: Result[]): Report => {
    for (const result of results) onResult?.(result);
    return {
      data,
      lines: (screen) =>
        results.flatMap((result, index) => [...(index > 0 ? between : []), ...lines(result, screen)]),
    };
  };
  if (ids.length === 1) {
    const result = await session.call(operation, { ...rest, id: ids[0] });
    return report(result, [result]);
  }
  const { onSeveral, eachResult } = await import("../../commands/tasks/several");
  const data = await session.call(onSeveral(operation), { ...rest, ids });
  return report(data, eachResult(data));
}
