import type { Bitset } from 'stratum-mc/data';
import { Anytime, complexityOf, type Found, type Question } from 'stratum-mc/solvers/guards';
import type { GameTeacher } from '../advice/teacher.js';
import { type RuleGame, WON } from '../game/rule-game.js';
import { subgame } from '../game/subgame.js';
import { NaturalSolver } from './solver.js';

/**
 * The least profiles, where guards may compare variables. Those for a sample of the nodes are tried on the whole game,
 * and the nodes of a losing play join the sample. On a small sample most comparisons agree, so the search has only
 * the atoms that it has come to need.
 */
export async function leastBySampling(
  question: Question,
  game: RuleGame,
  teacher: GameTeacher,
  anytime: Anytime<Bitset>,
  most: number,
): Promise<Found> {
  if (!teacher.isWinnable()) return 'unwinnable';
  const { plays } = teacher;
  const numbers = new Map<number, number>();
  for (;;) {
    // A play that leaves the sample is won, so this game is easier.
    const nodes = Int32Array.from(numbers.keys());
    const sample = subgame(game, question, nodes, (node) => numbers.get(node) ?? WON, teacher.solved.winning);
    const found = await new NaturalSolver(question, sample, () => anytime.hasWinner).leastProfilesWith(
      anytime.jobs,
      most,
    );
    if (typeof found === 'string') return found === 'too-complex' ? 'none-within-bound' : found;
    question.raiseFloor(complexityOf(found[0]));
    const losing = found.flatMap((profile) => plays.refute(plays.policyOf(profile)) ?? []);
    if (losing.length === 0) return found;
    const before = numbers.size;
    for (const node of losing) if (!numbers.has(node)) numbers.set(node, numbers.size);
    if (numbers.size === before) throw new Error('a strategy loses a play that it wins among the samples');
  }
}
