import { inOrder, type RangeWalk, type SearchRange, type WorkerPool } from 'stratum-mc/core';
import type { Profile } from 'stratum-mc/solvers/guards';
import type { LearntClauses } from '../learning/learnt-clauses.js';
import { overheard, type Rounds } from '../rounds.js';
import {
  type ListInput,
  type ListJob,
  type ListValue,
  plainGame,
  revivedProfile,
  RuleLists,
} from './parallel/protocol.js';
import { type Round, type Searching, searchRound, type Winner } from './search/round.js';

/**
 * A step of the search that takes more than this, beyond so many solutions of the game, is a relaxed search or the making of
 * guards. Every worker would repeat it.
 */
const LONG_STEP = { work: 5e6, games: 20 };
/** Reducing a game of this cost and handing it to the workers takes about as long as a pool's patience lasts. */
const COST_A_PATIENCE = 500_000;

/** The rounds that a method asks for. The winners of each are kept in the order of the search tree. */
export class ListRounds<Answer> implements Rounds<ListInput, ListJob, ListValue> {
  readonly kind = RuleLists;
  private interruption: unknown;
  private next: IteratorResult<Round, Answer>;
  private readonly winners = new Map<string, Profile>();
  /** The work done when sharing was last considered, and that of the short and of the long steps until then. */
  private askedAt = 0;
  private indivisible = 0;
  private divisible = 0;

  constructor(
    private readonly learnt: LearntClauses,
    private readonly method: Searching<Answer>,
  ) {
    this.next = method.next();
  }

  get isOver(): boolean {
    return this.next.done === true;
  }

  get canResume(): boolean {
    return this.interruption === undefined;
  }

  /** Once it is over. */
  get answer(): Answer {
    return this.next.value as Answer;
  }

  private get round(): Round {
    return this.next.value as Round;
  }

  isWorthSharing(patience: number): boolean {
    const { effort, oracle } = this.learnt;
    const step = effort.budget.spent - this.askedAt;
    this.askedAt += step;
    if (step < LONG_STEP.work + LONG_STEP.games * oracle.cost) this.divisible += step;
    else this.indivisible += step;
    return this.divisible > patience * (1 + oracle.cost / COST_A_PATIENCE) + 2 * this.indivisible;
  }

  share(): ListInput {
    const { learnt } = this;
    this.atomically(() => learnt.reduce());
    learnt.expectGaps();
    return { game: plainGame(learnt.game), learntClauses: learnt.since(0, Infinity) };
  }

  searchAlone(walk: RangeWalk): void {
    this.askedAt = this.learnt.effort.budget.spent;
    this.take(searchRound(this.learnt, this.round, walk).winners);
  }

  async searchWith(pool: WorkerPool<ListJob, ListValue>, ranges: readonly SearchRange[]): Promise<void> {
    const { learnt, round } = this;
    const jobs = ranges.map((range) => ({ round, range }));
    const listening = overheard(pool, ({ value }) => this.atomically(() => learnt.adopt(value.learntClauses)));
    for await (const { winners, work } of inOrder(listening, jobs, learnt.effort.budget, () => learnt.since(0))) {
      // What is done alone, here and between rounds, is measured against the time that the jobs took.
      learnt.effort.spend(work / pool.capacity);
      this.take(winners.map((winner) => ({ ...winner, profile: revivedProfile(learnt.game, winner.profile) })));
      if (round.seeks !== 'demands' && this.winners.size >= round.seeks) break;
      this.atomically(() => learnt.probe());
    }
  }

  endRound(): void {
    const { seeks } = this.round;
    const profiles = [...this.winners.values()].slice(0, seeks === 'demands' ? 0 : seeks);
    this.winners.clear();
    this.atomically(() => (this.next = this.method.next(profiles)));
  }

  /** Neither a generator nor the oracle can go on once it has thrown, even for a job whose outcome is dropped. */
  private atomically(work: () => void): void {
    if (!this.canResume) throw this.interruption;
    try {
      work();
    } catch (thrown) {
      this.interruption = thrown;
      throw thrown;
    }
  }

  private take(winners: readonly Winner[]): void {
    for (const { behaviour, profile } of winners)
      if (!this.winners.has(behaviour)) this.winners.set(behaviour, profile);
  }
}
