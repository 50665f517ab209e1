import { Component, type VNode } from "preact";
import { idList, STATES, type Task } from "../../model";
import { progressOf, warningsOn } from "../../output/remarks";

interface Props {
  card: Task;
  flash?: string;
}

export class CardView extends Component<Props> {
  override shouldComponentUpdate(next: Props): boolean {
    return JSON.stringify(next) !== JSON.stringify(this.props);
  }

  render(): VNode {
    const { card, flash } = this.props;
    return (
      <li class={flash ? "card flashing" : "card"} data-id={card.id} draggable>
        <button type="button" draggable>
          <span class="title">
            <span class="id">#{card.id}</span> {card.title}
          </span>
        </button>
        <Tags card={card} />
        {flash && <p class="flash">{flash}</p>}
      </li>
    );
  }
}

export function Tags({ card }: { card: Task }): VNode {
  const waiting = STATES[card.status].active && card.waitingFor.length > 0;
  return (
    <p class="tags">
      <span class={`tag ${card.priority}`}>{card.priority}</span>
      {card.claimedBy && <span class="tag owner">@{card.claimedBy}</span>}
      {card.assignee && <span class="tag owner">for {card.assignee}</span>}
      {card.parent && <span class="tag">part of #{card.parent}</span>}
      {card.duplicateOf && <span class="tag">duplicate of #{card.duplicateOf}</span>}
      {warningsOn(card).map((warning) => (
        <span key={warning} class="tag warn">
          {warning}
        </span>
      ))}
      {waiting && <span class="tag warn">waits for {idList(card.waitingFor, 3)}</span>}
      {card.blockedBy && <span class="tag warn">blocked by {card.blockedBy}</span>}
      {[...progressOf(card), ...card.labels].map((label) => (
        <span key={label} class="tag">
          {label}
        </span>
      ))}
    </p>
  );
}
