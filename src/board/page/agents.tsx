import type { VNode } from "preact";
import { releasingClaimsOf } from "../../client/writes";
import type { Agent } from "../../commands/agents/who";
import type { Handoff } from "../../db/schema/handoffs";
import { describeOverlap, HANDOFF_LISTS } from "../../model";
import { useBoard } from "./board";
import { Button } from "./forms";
import { Age, Markdown, Section, TaskLine } from "./text";
import { usePages, useQuery } from "./use-query";

export function Agents(): VNode | null {
  const agents = useQuery("listAgents", {}).data?.agents;
  const { data: latest, more } = usePages("listHandoffs", { latest: true });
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
      {more}
    </>
  );
}

function AgentView({ agent: { name, state, branch, claims, lastActiveAt } }: { agent: Agent }): VNode {
  const { attempt } = useBoard();
  return (
    <>
      <p>
        <Age at={lastActiveAt} /> <b>{name}</b> <span class={`tag ${state}`}>{state}</span>{" "}
        {branch && <code>{branch}</code>}
      </p>
      {claims.map((claim) => (
        <div key={claim.id}>
          <TaskLine {...claim} />
          {claim.overlaps?.map((other) => (
            <p key={other.id} class="minor warn">
              Overlaps {describeOverlap(other)}
            </p>
          ))}
        </div>
      ))}
      {state === "gone" && claims.some(({ status }) => status === "claimed") && (
        <div class="actions start">
          <Button onClick={() => attempt(releasingClaimsOf(name))}>Release its claims</Button>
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
