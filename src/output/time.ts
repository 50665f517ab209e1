const UNITS = [
  ["y", 365 * 86_400_000],
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
] as const;

/** An age such as "5m ago", or the time itself when there is no `now` to count from. */
export function when(time: string, now: number | null): string {
  if (now === null) return `${time.slice(0, 19)}Z`;
  const elapsed = now - Date.parse(time);
  const unit = UNITS.find(([, size]) => elapsed >= size);
  return unit ? `${Math.floor(elapsed / unit[1])}${unit[0]} ago` : "just now";
}
