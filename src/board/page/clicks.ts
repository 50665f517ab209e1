/** Keeps a click from landing on whatever has just slid beneath the pointer. */

const ACTION = "aside :is(.actions button, .tickable input)";
const ENTRY = "aside .entries > li";
/** Longer than it takes to notice a change and hold back a click. */
const NOTICE_MS = 700;

export function guardClicks(): void {
  let pointer = { x: -1, y: -1 };
  let aimedAt: Element[] = [];
  let intruder: { element?: Element; until: number } = { until: 0 };
  // The entry counts too, since the pointer may still be on its way to that entry's button.
  const around = (element: Element | null): Element[] =>
    [ENTRY, ACTION].flatMap((kind) => element?.closest(kind) ?? []);

  document.addEventListener("pointermove", ({ clientX: x, clientY: y, target }) => {
    pointer = { x, y };
    aimedAt = around(target as Element);
  });
  new MutationObserver(() => {
    if (aimedAt.length === 0) return;
    const now = around(document.elementFromPoint(pointer.x, pointer.y));
    const element = now.find((one) => !aimedAt.includes(one));
    if (!element) return;
    intruder = { element, until: Date.now() + NOTICE_MS };
    aimedAt = now;
  }).observe(document.body, { childList: true, subtree: true, characterData: true });

  const refuseUnmeant = (event: MouseEvent): void => {
    const target = event.target as Element;
    const isSecondHalf = event.detail > 1 && target.closest("button, .card, [type=checkbox]");
    const hasSlidIn =
      event.detail > 0 &&
      target.matches(ACTION) &&
      intruder.element?.contains(target) &&
      Date.now() < intruder.until;
    if (!isSecondHalf && !hasSlidIn) return;
    event.preventDefault();
    event.stopPropagation();
    // So that the click is seen to have been ignored.
    target.animate({ translate: ["-3px", "3px", "0"] }, 150);
  };
  document.addEventListener("click", refuseUnmeant, { capture: true });
}
