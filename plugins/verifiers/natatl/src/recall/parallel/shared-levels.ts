import { inOrder, type SearchRange, type WorkerPool } from 'stratum-mc/core';
import { overheard } from '../../rounds.js';
import type { LearntClauses } from '../search/learnt-clauses.js';
import type { Winners } from '../search/level.js';
import { adopt, type RecallAdvice, type RecallJob, type RecallValue } from './protocol.js';

/** Has a pool search one complexity after another. Each job is told what those that have come back have learnt. */
export class SharedLevels {
  /** An interruption now would leave the learnt clauses broken. */
  isLearning = false;

  constructor(
    private readonly learntClauses: LearntClauses,
    private readonly winners: Winners,
  ) {}

  async search(
    pool: WorkerPool<RecallJob, RecallValue>,
    complexity: number,
    ranges: readonly SearchRange[],
  ): Promise<void> {
    const { winners, learntClauses } = this;
    const { effort, game } = learntClauses;
    const common = { complexity, most: winners.most, learntClauses: [...learntClauses.taught] };
    const news = new Set<string>();
    let refutedTo = winners.found.length === 0 ? ranges[0].from : undefined;
    /** The ends of the ranges that have no winner, by their starts. */
    const refuted = new Map<string, readonly number[]>();
    const listening = overheard(pool, ({ value, rest }, { range }) => {
      const end = rest?.[0]?.range.from ?? range.to;
      for (const line of value.learnt) news.add(line);
      if (end && value.found.length === 0) refuted.set(range.from.join(), end);
      while (refutedTo && refuted.has(refutedTo.join())) refutedTo = refuted.get(refutedTo.join());
    });
    const advise = (): RecallAdvice => ({ news: [...news], refutedTo });
    const jobs = ranges.map((range) => ({ ...common, range }));
    for await (const { learnt, found, work } of inOrder(listening, jobs, effort.budget, advise)) {
      this.isLearning = true;
      adopt(learntClauses, learnt);
      for (const rules of found) {
        for (const { member, guard } of rules) game.members[member].guards.extendTo(guard);
        winners.add(rules);
      }
      this.isLearning = false;
      if (winners.isFull) return;
      // The local search takes its turns by this.
      effort.spend(work / pool.capacity);
    }
  }
}
