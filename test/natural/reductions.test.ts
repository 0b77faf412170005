import { check, open } from '@stratum/testing';
import { matrixText, type PlainGame, randomGame } from '@stratum/testing/contracts';
import type { OptionValues } from 'stratum-mc/core';
import { Interrupted, Random } from 'stratum-mc/data';
import { afterEach, expect, test, vi } from 'vitest';
import * as quotientModule from '../../plugins/verifiers/natatl/src/game/quotient.js';
import { LearntClauses } from '../../plugins/verifiers/natatl/src/learning/learnt-clauses.js';
import { beforeReducing } from '../../plugins/verifiers/natatl/src/nr/search/deepening.js';

const ROUNDS = Number(process.env.NATURAL_ROUNDS ?? 1);
const ORDERS = ['012', '021', '102', '120', '201', '210'].map((order) => [...order].map(Number));
const usual = { ...beforeReducing };
afterEach(() => {
  Object.assign(beforeReducing, usual);
  vi.restoreAllMocks();
});

/**
 * The low three bits of a state are atoms that belong to the three numbered actions, and the edges are closed under
 * renaming those. A flaw is one more edge, which leaves the names as they are and may break the symmetry.
 */
function symmetricGame(random: Random, agents: 1 | 2, isFlawed: boolean): PlainGame {
  const joints = agents === 1 ? [...'123AI'] : [...'123I'].flatMap((one) => [...'123I'].map((other) => one + other));
  const atoms = ['p1', 'p2', 'p3', 'q', 'r'].slice(0, 6 - agents);
  const [won, lost] = [2 ** atoms.length, 2 ** atoms.length + 1];
  const states = [...Array(won).keys()];
  const targets = states.map(() => new Map(joints.map((joint) => [joint, new Set<number>()])));
  const danger = random.pick([0.3, 0.5]);
  for (const state of states) {
    const right = random.pick(joints);
    for (const joint of joints) {
      if (targets[state].get(joint).size > 0) continue;
      const onward = (): number => (state >= won - 8 ? won : (state & ~7) + 8 + random.below(8));
      const isLost = joint !== right && random.chance(agents === 2 && joint.includes('I') ? 0.85 : danger);
      const chosen = isLost ? [lost] : [onward(), onward()];
      for (const order of ORDERS) {
        const image = (of: number): number =>
          of >= won ? of : order.reduce((sum, to, from) => sum | (((of >> from) & 1) << to), of & ~7);
        const renamed = joint.replaceAll(/\d/g, (digit) => String(order[Number(digit) - 1] + 1));
        for (const next of chosen) targets[image(state)].get(renamed).add(image(next));
      }
    }
  }
  if (isFlawed) for (const state of random.subset(states, 0.1)) targets[state].get(joints[random.below(3)]).add(lost);
  return {
    agents,
    initial: random.pick([[0], [0, 7], [1, 2, 4], [0, 1]]),
    atoms: [...atoms, 'goal'],
    labels: [...states.map((state) => atoms.filter((_, bit) => (state >> bit) & 1)), ['goal'], []],
    edges: [
      ...targets.map((row) => [...row].flatMap(([joint, set]) => [...set].map((to) => ({ joint, to })))),
      ...[won, lost].map((to) => [{ joint: 'I'.repeat(agents), to }]),
    ],
  };
}

async function expectNoChange(text: string, formula: string, options: OptionValues, threads: number): Promise<void> {
  const model = await open(text, options);
  const answer = async (games: number, more: OptionValues) => {
    beforeReducing.games = games;
    const { verdict, complexity, strategy, satisfying } = await check(model, formula, more);
    return { verdict, complexity, strategy, satisfying };
  };
  expect(await answer(0, { threads }), `${formula}\n${text}`).toEqual(await answer(Infinity, { threads: 1 }));
}

test.each([
  [1, '<<1>>^12 F goal'],
  [2, '<<1,2>>^8 F goal'],
])('symmetries change no least strategy of %i agents, on any number of threads', async (agents, formula) => {
  const reduce = vi.spyOn(LearntClauses.prototype, 'reduce');
  for (let seed = 0; seed < (220 * ROUNDS) / agents; seed++) {
    const game = symmetricGame(new Random(seed), agents, seed % 3 === 0);
    const options = { atoms: game.atoms.slice(0, -1).join(), convention: seed % 4 === 0 ? 'jmm' : 's4h' };
    await expectNoChange(matrixText(game), formula, options, seed % 5 === 0 ? 3 : 1);
  }
  expect(new Set(reduce.mock.contexts.map(({ symmetries }) => symmetries.length))).toEqual(new Set([0, 1, 3]));
});

const IDLER = `
  var x: 0..3 = any
  init x == 1 || x == 2
  agent A { action go[i in 1..2] { x := x == i || x == 3 ? 3 : 0 } }
  agent Idler { }
  prop at[i in 1..2] = x == i
  prop done = x == 3`;

test('a member may have no actions', async () => {
  await expectNoChange(IDLER, '<<A,Idler>>^6 F done', { convention: 'jmm' }, 1);
});

test.each([1, 3])('a search on %i threads goes on if the reduction does not fit in memory', async (threads) => {
  const quotients = vi.spyOn(quotientModule, 'quotient').mockImplementation(() => {
    throw new Interrupted('memory');
  });
  await expectNoChange(IDLER, '<<A>>^6 F done', {}, threads);
  expect(quotients).toHaveBeenCalled();
});

/** Each state twice, so that each copy is bisimilar to the other unless a few edges are missing. */
function doubled(game: PlainGame, random: Random): PlainGame {
  const { length } = game.edges;
  const copy = (row) => random.subset(row, 0.98).map(({ joint, to }) => ({ joint, to: to + length * random.below(2) }));
  return { ...game, labels: [...game.labels, ...game.labels], edges: [...game.edges, ...game.edges].map(copy) };
}

test('merging bisimilar nodes changes no least strategy and no set of states', async () => {
  const quotients = vi.spyOn(quotientModule, 'quotient');
  const goals = ['F p', 'G p', '(p U q)', 'G F p', 'F G p', '(F p & G !q)'];
  for (let seed = 0; seed < 150 * ROUNDS; seed++) {
    const random = new Random(seed);
    const game = doubled(randomGame(random, { agents: 2, states: random.between(4, 9) }), random);
    const options = { states: seed % 2 === 0, ...(seed % 3 === 0 && { fairness: ['!q'] }) };
    const formula = `<<${random.pick(['1', '1,2'])}>>^5 ${random.pick(goals)}`;
    await expectNoChange(matrixText(game), formula, options, seed % 5 === 0 ? 3 : 1);
  }
  const merged = quotients.mock.calls.filter(([, game], i) => quotients.mock.results[i].value[0] !== game);
  expect(merged.length).toBeGreaterThan(30);
});
