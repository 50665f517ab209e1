/** Keeps a click from landing on whatever has just slid beneath the pointer. */

const ACTION = "aside :is(.actions button, .tickable input)";
/** Longer than it takes to notice a change and hold back a click. */
const NOTICE_MS = 700;

export function guardClicks(): void {
  let pointer = { x: -1, y: -1 };
  let aimedAt: Element | null | undefined;
  let intruder = { element: aimedAt, until: 0 };
  const underPointer = (): Element | null | undefined =>
    document.elementFromPoint(pointer.x, pointer.y)?.closest(ACTION);

  document.addEventListener("pointermove", ({ clientX: x, clientY: y, target }) => {
    pointer = { x, y };
    aimedAt = (target as Element).closest(ACTION);
  });
  new MutationObserver(() => {
    if (!aimedAt) return;
    const element = underPointer();
    if (element && element !== aimedAt) intruder = { element, until: Date.now() + NOTICE_MS };
    aimedAt = element ?? aimedAt;
  }).observe(document.body, { childList: true, subtree: true, characterData: true });

  const refuseUnmeant = (event: MouseEvent): void => {
    const target = event.target as Element;
    const isSecondHalf = event.detail > 1 && target.closest("button, .card, [type=checkbox]");
    const hasSlidIn = event.detail > 0 && target === intruder.element && Date.now() < intruder.until;
    if (!isSecondHalf && !hasSlidIn) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("click", refuseUnmeant, { capture: true });
}
