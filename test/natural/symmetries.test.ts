import { check, open } from '@stratum/testing';
import { matrixText, type PlainGame } from '@stratum/testing/contracts';
import { Random } from 'stratum-mc/data';
import { afterEach, expect, test, vi } from 'vitest';
import { LearntClauses } from '../../plugins/verifiers/natatl/src/learning/learnt-clauses.js';
import { beforeSymmetries } from '../../plugins/verifiers/natatl/src/nr/search/deepening.js';

const ROUNDS = Number(process.env.NATURAL_ROUNDS ?? 1);
const ORDERS = ['012', '021', '102', '120', '201', '210'].map((order) => [...order].map(Number));
const [WON, LOST] = [32, 33];
const usual = { ...beforeSymmetries };
afterEach(() => {
  Object.assign(beforeSymmetries, usual);
  vi.restoreAllMocks();
});

/**
 * The low three bits of a state are atoms that belong to the three `indexed` actions, and the edges are closed under
 * renaming those. A flaw is one more edge, which leaves the names as they are and may break the symmetry.
 */
function symmetricGame(random: Random, indexed: string, isFlawed: boolean): PlainGame {
  const actions = [...indexed, 'A', 'I'];
  const states = [...Array(WON).keys()];
  const targets = states.map(() => actions.map(() => new Set<number>()));
  const danger = random.pick([0.3, 0.5]);
  for (const state of states) {
    const right = random.below(actions.length);
    actions.forEach((_, action) => {
      if (targets[state][action].size > 0) return;
      const onward = (): number => (state >= 24 ? WON : (state & 24) + 8 + random.below(8));
      const chosen = action !== right && random.chance(danger) ? [LOST] : [onward(), onward()];
      for (const order of ORDERS) {
        const image = (of: number): number =>
          of >= WON ? of : order.reduce((sum, to, from) => sum | (((of >> from) & 1) << to), of & 24);
        for (const next of chosen) targets[image(state)][order[action] ?? action].add(image(next));
      }
    });
  }
  if (isFlawed) for (const state of random.subset(states, 0.1)) targets[state][random.below(3)].add(LOST);
  const atoms = [...[...indexed].map((index) => `p${index}`), 'q', 'r'];
  return {
    agents: 1,
    initial: random.pick([[0], [0, 7], [1, 2, 4], [0, 1]]),
    atoms: [...atoms, 'goal'],
    labels: [...states.map((state) => atoms.filter((_, bit) => (state >> bit) & 1)), ['goal'], []],
    edges: [
      ...targets.map((row) => row.flatMap((set, action) => [...set].map((to) => ({ joint: actions[action], to })))),
      ...[WON, LOST].map((to) => [{ joint: 'I', to }]),
    ],
  };
}

test('symmetries change no least complexity, on any number of threads', async () => {
  beforeSymmetries.games = 0;
  const found = vi.spyOn(LearntClauses.prototype, 'expectImages');
  const sizes = { numbered: [], lettered: [] };
  for (let seed = 0; seed < 220 * ROUNDS; seed++) {
    const convention = seed % 4 === 0 ? 'jmm' : 's4h';
    const answer = async (kind: string, indexed: string, threads: number) => {
      const game = symmetricGame(new Random(seed), indexed, seed % 3 === 0);
      const model = await open(matrixText(game), { atoms: game.atoms.slice(0, -1).join(), convention });
      const { verdict, complexity } = await check(model, '<<1>>^12 F goal', { threads });
      sizes[kind].push(...found.mock.calls.splice(0).map(([symmetries]) => symmetries.length));
      return [verdict, complexity];
    };
    const plain = await answer('lettered', 'XYZ', 1);
    expect(await answer('numbered', '123', seed % 5 === 0 ? 3 : 1), `seed ${seed}`).toEqual(plain);
  }
  expect(new Set(sizes.lettered)).toEqual(new Set([0]));
  expect(new Set(sizes.numbered)).toEqual(new Set([0, 1, 3]));
});
