// Seeded choices, so that generated cases are the same at every run.

/** @param {number} seed */
export function seeded(seed) {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  /** @template T @param {readonly T[]} items */
  const pick = (items) => /** @type {T} */ (items[Math.floor(next() * items.length)]);
  /** About a third of the keys, each with one of its choices. @param {Record<string, unknown[]>} choices */
  const some = (choices) => Object.fromEntries(Object.entries(choices).filter(() => next() < 0.35).map(([key, items]) => [key, pick(items)]));
  return { pick, some };
}
