import { type JobSetup, RangeWalk } from 'stratum-mc/core';
import { rowCount } from 'stratum-mc/data';
import { Effort } from '../../effort.js';
import { PlayFinder } from '../../game/losing-play.js';
import { prioritiesOf } from '../../game/winning-part.js';
import { numberedAtoms, revivedGame } from '../../nr/parallel/protocol.js';
import { RegularTable } from '../guards/regular-table.js';
import { LearntClauses } from '../search/learnt-clauses.js';
import { Winners } from '../search/level.js';
import {
  adopt,
  clausesBeyond,
  type RecallAdvice,
  type RecallInput,
  type RecallJob,
  type RecallValue,
} from './protocol.js';

export const recallListRunner: JobSetup<RecallInput, RecallJob, RecallValue> = (input, budget) => {
  const members = input.game.members.map((member) => {
    const letters = rowCount(member.nextLetters) - 1;
    const atoms = numberedAtoms(member.atoms, letters);
    return { ...member, atoms, guards: new RegularTable(atoms, letters, input.game.convention, budget) };
  });
  const game = { ...input.game, members };
  const finder = new PlayFinder(prioritiesOf(game), budget);
  const learntClauses = new LearntClauses(game, input.starts, new Effort(budget), finder, () =>
    revivedGame(input.classGame, budget),
  );
  return (job, isDue, advice) => {
    const { news, refutedTo } = advice as RecallAdvice;
    const { effort } = learntClauses;
    const before = effort.spent;
    adopt(learntClauses, [...job.learntClauses, ...news]);
    const walk = new RangeWalk(job.range, effort.onceWorthIt(isDue));
    const winners = new Winners(learntClauses, job.most);
    winners.search(job.complexity, walk, refutedTo);
    const learnt = clausesBeyond(learntClauses, job.learntClauses);
    return {
      value: { found: winners.found, learnt, work: effort.spent - before },
      rest: walk.rest().map((range) => ({ ...job, range })),
      settles: winners.isFull,
    };
  };
};
