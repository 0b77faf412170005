import { type JobSetup, RangeWalk } from 'stratum-mc/core';
import { Effort } from '../../effort.js';
import { LearntClauses, type PlainClauses } from '../../learning/learnt-clauses.js';
import { searchRound } from '../search/round.js';
import { type ListInput, type ListJob, type ListValue, revivedGame } from './protocol.js';

export const ruleListRunner: JobSetup<ListInput, ListJob, ListValue> = ({ game, learntClauses }, budget) => {
  const effort = new Effort(budget);
  const learnt = new LearntClauses(revivedGame(game, budget), effort, false);
  learnt.adopt(learntClauses);
  learnt.expectGaps();
  return ({ round, range }, isDue, advice) => {
    const before = effort.spent;
    learnt.adopt(advice as PlainClauses);
    const known = learnt.clauses.length;
    const walk = new RangeWalk(range, effort.onceWorthIt(isDue));
    const { winners, isSettled } = searchRound(learnt, round, walk);
    return {
      value: { winners, learntClauses: learnt.since(known), work: effort.spent - before },
      rest: walk.rest().map((piece) => ({ round, range: piece })),
      settles: isSettled,
    };
  };
};
