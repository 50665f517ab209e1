import type { VNode } from "preact";
import type { Agent } from "../../commands/agents/who";
import type { Handoff } from "../../db/schema/handoffs";
import { describeOverlap, HANDOFF_LISTS } from "../../model";
import { outcomeOfRelease } from "../../output/move-words";
import { type Outcome, useBoard } from "./board";
import { Button } from "./forms";
import { Age, Markdown, More, Section, TaskLink } from "./text";
import { useLimit, useQuery } from "./use-query";

export function Agents(): VNode | null {
  const [limit, showMore] = useLimit(50);
  const agents = useQuery("listAgents", {}).data?.agents;
  const latest = useQuery("listHandoffs", { latest: true, limit }).data;
  if (!agents || !latest) return null;
  const handoffs = latest.handoffs.toReversed();
  const others = handoffs.filter(({ by }) => !agents.some(({ name }) => name === by));
  if (agents.length + others.length === 0)
    return <p class="empty">Nobody is working, and nobody has left a handoff.</p>;
  return (
    <>
      <ol class="entries">
        {agents.map((agent) => (
          <li key={`${agent.name} ${agent.session}`}>
            <AgentView agent={agent} />
            <HandoffView handoff={handoffs.find(({ by }) => by === agent.name)} />
          </li>
        ))}
        {others.map((handoff) => (
          <li key={handoff.id}>
            <b>{handoff.by ?? "anonymous"}</b>
            <HandoffView handoff={handoff} />
          </li>
        ))}
      </ol>
      <More when={latest.more} onClick={showMore} />
    </>
  );
}

function AgentView({ agent: { name, state, branch, claims, lastActiveAt } }: { agent: Agent }): VNode {
  const { write, attempt } = useBoard();
  // The queue looks again at whether it is gone.
  const release = async (): Promise<Outcome> => {
    const { tasks } = await write("releaseGone", { claimedBy: name });
    return { text: outcomeOfRelease(name, tasks) };
  };
  return (
    <>
      <p>
        <Age at={lastActiveAt} /> <b>{name}</b> <span class={`tag ${state}`}>{state}</span>{" "}
        {branch && <code>{branch}</code>}
      </p>
      {claims.map(({ id, title, status, overlaps = [] }) => (
        <div key={id}>
          <TaskLink id={id}>
            #{id} {title} ({status})
          </TaskLink>
          {overlaps.map((other) => (
            <p key={other.id} class="minor warn">
              Overlaps {describeOverlap(other)}
            </p>
          ))}
        </div>
      ))}
      {state === "gone" && claims.some(({ status }) => status === "claimed") && (
        <div class="actions start">
          <Button onClick={() => attempt(release)}>Release its claims</Button>
        </div>
      )}
    </>
  );
}

function HandoffView({ handoff }: { handoff?: Handoff }): VNode | null {
  if (!handoff) return null;
  return (
    <div class="handoff">
      <p class="minor">
        <Age at={handoff.createdAt} /> Handoff {handoff.id}
      </p>
      <Markdown text={handoff.summary} />
      {HANDOFF_LISTS.map(([key, heading]) => (
        <Section key={key} heading={heading} items={handoff[key]} />
      ))}
    </div>
  );
}
