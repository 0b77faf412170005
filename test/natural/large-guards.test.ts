import { check, open } from '@stratum/testing';
import { matrixText } from '@stratum/testing/contracts';
import { guardSize } from 'stratum-mc/core';
import { Bitset, Budget, IntList, Random } from 'stratum-mc/data';
import { GuardTable } from 'stratum-mc/solvers/guards';
import { afterEach, expect, test } from 'vitest';
import { Effort } from '../../plugins/verifiers/natatl/src/effort.js';
import { LargeGuards } from '../../plugins/verifiers/natatl/src/nr/search/large-guards.js';
import { tableLimit } from '../../plugins/verifiers/natatl/src/nr/search/large-rules.js';
import { minimalSubset } from '../../plugins/verifiers/natatl/src/nr/search/minimal-subset.js';

const ROUNDS = Number(process.env.NATURAL_ROUNDS ?? 1);
const seeds = (count: number): Random[] => Array.from({ length: count * ROUNDS }, (_, seed) => new Random(seed));
const ATOMS = [...'pqrs'];
const usual = { ...tableLimit };
afterEach(() => void Object.assign(tableLimit, usual));

/** As a mask over the 16 valuations of the atoms. */
function maskOf(guard): number {
  if (guard.kind === 'true') return 0xffff;
  if (guard.kind === 'atom') return [0xaaaa, 0xcccc, 0xf0f0, 0xff00][ATOMS.indexOf(guard.atom.name)];
  if (guard.kind === 'not') return 0xffff & ~maskOf(guard.operand);
  const [left, right] = [maskOf(guard.left), maskOf(guard.right)];
  return guard.kind === 'and' ? left & right : left | right;
}

test('every guard of the table that meets the demands is made, unless a smaller one does as well', () => {
  const budget = new Budget();
  const atoms = ATOMS.map((name, i) => ({
    atom: { kind: 'atom', name, operands: [] } as const,
    holds: Bitset.where(16, (c) => ((c >> i) & 1) === 1),
  }));
  const table = new GuardTable(() => atoms, 16, budget);
  let needed = 0;
  for (const random of seeds(150)) {
    const some = (chance: number): number =>
      random.subset([...Array(16).keys()], chance).reduce((m, c) => m | (1 << c), 0);
    const open = some(0.9);
    const forbidden = open & some(0.3);
    const [useful, harmful] = [open & ~forbidden & some(0.8), forbidden | (open & some(0.5))];
    const covers = Array.from({ length: random.below(3) }, () => [random.below(16), random.below(16)]).map((cover) =>
      cover.filter((c) => (useful >> c) & 1),
    );
    const size = random.between(5, 10);
    const made = new Set<number>();
    const masks = Object.entries({ open, forbidden, useful, harmful }).map(([name, mask]) => [
      name,
      Int32Array.of(mask),
    ]);
    new LargeGuards(table, { ...Object.fromEntries(masks), covers }, new Effort(budget), ([fires], guard) => {
      if (!made.has(fires)) expect([maskOf(guard()) & open, guardSize(guard())]).toEqual([fires, size]);
      made.add(fires);
      return false;
    }).run(size);

    const meets = (fires: number): boolean =>
      (fires & forbidden) === 0 &&
      (fires & useful) !== 0 &&
      covers.every((cover) => cover.some((c) => (fires >> c) & 1));
    expect([...made].every(meets)).toBe(true);
    const end = table.first(size + 1);
    const smaller = table.masks.subarray(0, table.first(size));
    for (let guard = smaller.length; guard < end; guard++) {
      const fires = table.masks[guard] & open;
      if (!meets(fires) || table.splits(guard)) continue;
      if (smaller.some((other) => ((fires & ~other & useful) | (other & ~fires & harmful)) === 0)) continue;
      expect(made).toContain(fires);
      needed++;
    }
  }
  expect(needed).toBeGreaterThan(200);
});

test('sifting keeps just the guards that hold in none of the classes, also as the table grows', () => {
  for (const random of seeds(20)) {
    const count = random.between(1, 100);
    const atoms = ATOMS.map((name) => ({
      atom: { kind: 'atom', name, operands: [] } as const,
      holds: Bitset.where(count, () => random.chance(0.3)),
    }));
    const table = new GuardTable(() => atoms, count, new Budget());
    for (let size = 1; size <= 5; size++) {
      const classes = new IntList();
      for (let i = random.below(4); i > 0; i--) classes.push(random.below(count));
      const guards = [...Array(table.first(size + 1)).keys()];
      expect(guards.filter((guard) => table.sift(guard >> 5, 1 << guard, classes) !== 0)).toEqual(
        guards.filter((guard) => classes.view().every((c) => !table.holds(guard, c))),
      );
    }
  }
});

/** A walk through all valuations, in which hidden rules are right, and some other moves skip a state. */
function plantedGame(random: Random) {
  const [a, b, c, d] = ATOMS.map((name) => [random.fraction(), name] as const)
    .toSorted(([x], [y]) => x - y)
    .map(([, name]) => maskOf({ kind: 'atom', atom: { name } }) ^ (random.chance(0.2) ? -1 : 0));
  const hidden = [
    [random.pick([a & (b | c), a & (b | c | d), (a | b) & (c | d), a & (b | (c & d))]), 'A'],
    [d, 'B'],
  ] as const;
  const [skips, last] = [random.pick([0, 0.05, 0.15]), random.pick([...'IC'])];
  const row = (state: number) =>
    [...'IABC'].map((action) => {
      const isRight = action === (hidden.find(([mask]) => (mask >> state) & 1)?.[1] ?? last);
      return { joint: action, to: isRight ? state + 1 : random.chance(skips) ? Math.min(16, state + 2) : 17 };
    });
  const states = [...Array(16).keys()];
  return {
    agents: 1,
    initial: [0],
    atoms: [...ATOMS, 'goal'],
    labels: [...states.map((state) => ATOMS.filter((_, i) => (state >> i) & 1)), ['goal'], []],
    edges: [...states.map(row), ...[16, 17].map((to) => [{ joint: '*', to }])],
  };
}

test('with guards made on demand, the least strategies are those of the whole table, on any number of threads', async () => {
  let large = 0;
  for (const random of seeds(30)) {
    const text = matrixText(plantedGame(random));
    const model = await open(text, { atoms: ATOMS.join(), all: 1000, convention: random.pick(['s4h', 'jmm']) });
    const answer = async (limit: number, threads: number) => {
      tableLimit.words = tableLimit.wordsForShortLists = limit;
      const { complexity, strategies } = await check(model, '<<1>>^? F goal', { threads });
      return { complexity, strategies };
    };
    const [listed, made] = [await answer(Infinity, 1), await answer(100, 1)];
    expect([made.complexity, made.strategies.length], text).toEqual([listed.complexity, listed.strategies.length]);
    expect(await answer(100, 3), text).toEqual(made);
    if (made.strategies.some(({ rules }) => rules[1].some(({ guard }) => /[&|].*[&|]/.test(guard)))) large++;
  }
  expect(large).toBeGreaterThan(8);
});

test('a minimal subset has the property, and loses it with any of its items', () => {
  for (const random of seeds(200)) {
    const items = [...Array(random.between(1, 20)).keys()];
    const causes = [0, 0, 0].map(() => [random.pick(items), ...random.subset(items, 0.15)]);
    const holds = (subset): boolean => causes.some((cause) => cause.every((item) => subset.includes(item)));
    const found = minimalSubset(items, holds);
    expect([found, ...found.map((_, i) => found.toSpliced(i, 1))].map(holds)).toEqual([
      true,
      ...found.map(() => false),
    ]);
  }
});
