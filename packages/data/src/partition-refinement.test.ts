import { Budget, Interner, invert, Random, refinePartition } from 'stratum-mc/data';
import { expect, test } from 'vitest';

/** Renumbers in order of first appearance. */
function canonical(keys) {
  const ids = new Interner();
  return Array.from(keys, (key) => ids.idOf(key));
}

function refined(successors, colours) {
  const signature = (state, blockOf) =>
    [...new Set(successors[state].map((next) => blockOf[next]))].sort((a, b) => a - b).join();
  const start = [0];
  for (const row of successors) start.push(start.at(-1) + row.length);
  const rows = { start: Int32Array.from(start), entries: Int32Array.from(successors.flat()) };
  let ids = new Interner();
  let asked = 0;
  const signatures = {
    of: (state, blockOf) => (asked++, ids.idOf(signature(state, blockOf))),
    clear: () => (ids = new Interner()),
  };
  const blockOf = Int32Array.from(colours);
  refinePartition(
    blockOf,
    new Set(colours).size,
    invert(rows, successors.length, new Budget()),
    signatures,
    new Budget(),
  );
  return { blocks: canonical(blockOf), asked, signature };
}

test('it finds the partition that splitting all blocks round after round finds', () => {
  for (let seed = 0; seed < 400; seed++) {
    const random = new Random(seed);
    const size = random.between(1, 40);
    const successors = Array.from({ length: size }, () =>
      Array.from({ length: random.below(3) }, () => random.below(size)),
    );
    const colours = canonical(successors.map(() => random.chance(0.1)));
    const { blocks, signature } = refined(successors, colours);
    const naive = colours.reduce(
      (blockOf) => canonical(blockOf.map((block, state) => `${block} ${signature(state, blockOf)}`)),
      colours,
    );
    expect(blocks, `seed ${seed}`).toEqual(naive);
  }
});

test('a chain, which needs a round for each state, costs a few signatures for each', () => {
  const chain = Array.from({ length: 5000 }, (_, state) => (state < 4999 ? [state + 1] : []));
  const { blocks, asked } = refined(
    chain,
    chain.map(() => 0),
  );
  expect(new Set(blocks).size).toBe(5000);
  expect(asked).toBeLessThan(4 * 5000);
});
