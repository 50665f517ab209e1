/** A seeded source of numbers in [0, 1), so that a run can be repeated. */
export function seededRandom(seed: number): () => number {
  let counter = 0;
  return () => Bun.hash.xxHash32(String(counter++), seed) / 2 ** 32;
}
