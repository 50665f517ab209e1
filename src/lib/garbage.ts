const CHECK_EVERY_MS = 20;
const LEAST_LIMIT = 310 * 2 ** 20;

let nextCheck = 0;
let limit = LEAST_LIMIT;

/**
 * For loops over very many records. With memory to spare, Bun lets garbage grow to three times what is in use.
 * The limit follows what is in use, so that collecting stays a fixed share of the work.
 */
export function limitGarbage(): void {
  if (performance.now() < nextCheck) return;
  nextCheck = performance.now() + CHECK_EVERY_MS;
  if (process.memoryUsage.rss() < limit) return;
  Bun.gc(true);
  limit = Math.max(LEAST_LIMIT, 1.15 * process.memoryUsage.rss());
}
