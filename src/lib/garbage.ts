const CHECK_EVERY = 64;
const LEAST_LIMIT = 250 * 2 ** 20;

let calls = 0;
let limit = LEAST_LIMIT;

/**
 * For loops over very many records. With memory to spare, Bun lets garbage grow to three times what is in use.
 * The limit follows what is in use, so that collecting stays a fixed share of the work.
 */
export function limitGarbage(): void {
  if (++calls % CHECK_EVERY > 0 || process.memoryUsage.rss() < limit) return;
  Bun.gc(true);
  limit = Math.max(LEAST_LIMIT, 1.2 * process.memoryUsage.rss());
}
