import { AllOption, type Decision, EffortOption, stopOf, type Task } from 'stratum-mc/core';
import { type Budget, Interrupted } from 'stratum-mc/data';
import type { Failure } from './decisions.js';
import type { Improver } from './local-search/local-search.js';
import type { Steps } from './local-search/teacher.js';
import { complexityOf, type Profile } from './rules.js';

/** The work, as `Budget.tick` counts it, that `--effort` takes for a second. */
export const WORK_A_SECOND = 8e7;
/** An exact search that ends within this much work is not worth a local one beside it. */
export const HEAD_START = 3e7;
/**
 * The local search's work for each unit of the exact search's. Once there are rules, `check` is after the proof that
 * they are least, and `rules` is after cheaper ones.
 */
const SHARES = { first: 2, proving: 1 / 6, shrinking: 2 };
/**
 * There may be no rules to find. So in `check` the share for the first ones lasts until the local search has done this much
 * work and so many steps, each of which may solve the game. More finds hard first rules sooner, and slows each `false`.
 */
const EAGERNESS = { work: WORK_A_SECOND / 2, steps: 50 };

/**
 * Once the bounds have met, the exact search gets this much work to find its own rules, which do not depend on the
 * threads. That can take far longer than the proof did, so the local search's rules are then the answer.
 */
const LAST_ROUND = 5 * WORK_A_SECOND;

/** A search that may not end gets so many times the effort to find its first rules. */
const GIVE_UP = 3;

export type Found = readonly Profile[] | Failure;

/** Ends the exact search from within one of its polls. With a failure, no rules win at all. */
export class Settled extends Error {
  constructor(readonly failure?: Failure) {
    super();
  }
}

export interface Searches<Set> {
  /** Made when it is first needed. */
  improver(): Improver;
  /** How many times longer than usual a unit of the local search's counted work takes. */
  readonly slowness?: number;
  /** Whether the exact search may go on for ever where no rules win. With an effort, it is then given up. */
  readonly mayNotEnd?: boolean;
  /** Whether the exact search never uses threads. The local search's rules then do not depend on them either. */
  readonly isSequential?: boolean;
  /** The exact search. It ticks `budget`, in whose polls the local search takes its turns, and it raises `floor`. */
  least(anytime: Anytime<Set>): Promise<Found>;
  describe(found: Found): Decision;
}

/**
 * Runs an exact search, which raises a lower bound, in turns with a local search, which lowers an upper one. So a
 * search that is stopped has rules to show. One with an `--effort` uses no threads, so that it can be repeated.
 */
export class Anytime<Set> {
  readonly budget: Budget;
  readonly jobs: Task<Set>['jobs'];
  /** No cheaper profile wins. */
  private floor = 0;
  private local: Improver | undefined;
  private steps: Steps<never> | undefined;
  /** The best profile as an answer. It is made at once, since no work can be done after a stop. */
  private shown: { readonly of: Profile; readonly decision: Decision } | undefined;
  /** The work that the local search may do now, as of the total `counted`. */
  private owed = -HEAD_START * SHARES.first;
  private counted: number;
  private rewordAt = 0;
  private end = Infinity;
  private readonly done = { work: 0, steps: 0 };

  private constructor(
    private readonly task: Task<Set>,
    private readonly bound: number,
    /** In seconds, from the first profile within the bound. Absent: until the exact search ends. */
    private readonly effort: number | undefined,
    private readonly searches: Searches<Set>,
  ) {
    this.counted = task.budget.spent;
    this.jobs = effort === undefined || effort === Infinity ? task.jobs : undefined;
    if (searches.mayNotEnd && effort) this.end = this.counted + GIVE_UP * effort * WORK_A_SECOND;
    this.budget = task.budget.inTurnsWith(() => this.takeTurn());
  }

  static async decide<Set>(task: Task<Set>, bound: number, searches: Searches<Set>): Promise<Decision> {
    const effort = (await task.isShown()) ? task.options.get(EffortOption) : 0;
    return new Anytime(task, bound, effort, searches).run();
  }

  /** Whether some profile is known to win, within the bound or not. */
  get hasWinner(): boolean {
    return this.shown !== undefined;
  }

  readonly raise = (floor: number): void => {
    this.floor = Math.max(this.floor, floor);
    this.report();
    this.takeTurn();
  };

  private get cost(): number {
    return this.shown ? complexityOf(this.shown.of) : Infinity;
  }

  private get isTrue(): boolean {
    return this.shown !== undefined && this.cost <= this.bound;
  }

  private get lastRound(): number {
    if (this.effort !== undefined) return 0;
    if (this.task.options.get(AllOption) > 1) return Infinity;
    return this.searches.isSequential ? 0 : LAST_ROUND;
  }

  private async run(): Promise<Decision> {
    const { searches, task } = this;
    try {
      const found = await this.search();
      if (found === undefined && !this.isTrue)
        return { verdict: 'unknown', reason: `no rules were found with this effort; so far: ${task.budget.known}` };
      if (found === undefined) return this.withBounds(searches.describe([this.reword(this.shown!.of)]));
      if (typeof found === 'string' ? this.isTrue : complexityOf(found[0]) > this.cost)
        throw new Error('the exact search has missed rules that win');
      if (typeof found === 'string' || found.length > 1) return searches.describe(found);
      this.floor = complexityOf(found[0]);
      this.shown = { of: found[0], decision: searches.describe(found) };
      return searches.describe([this.reword(found[0])]);
    } catch (thrown) {
      if (!(thrown instanceof Interrupted && this.isTrue)) throw thrown;
      if (this.floor < this.cost) task.note(`The search for cheaper rules was stopped: ${stopOf(thrown.stop).reason}.`);
      return { ...this.withBounds(this.shown!.decision), stoppedBy: thrown.stop };
    }
  }

  /** Undefined if the local search's best is to be the answer. */
  private async search(): Promise<Found | undefined> {
    try {
      return await this.searches.least(this).catch((thrown) => this.withoutExactSearch(thrown));
    } catch (thrown) {
      if (thrown instanceof Settled) return thrown.failure;
      throw thrown;
    }
  }

  /** The exact search may outgrow the memory long before the local one has done its part. */
  private withoutExactSearch(thrown: unknown): never {
    if (!(thrown instanceof Interrupted && thrown.stop === 'memory') || this.effort === undefined) throw thrown;
    this.owed = Infinity;
    this.takeTurn();
    throw thrown;
  }

  private takeTurn(): void {
    const { budget } = this.task;
    const later = this.effort === undefined ? SHARES.proving : SHARES.shrinking;
    const isEager = this.done.work < EAGERNESS.work || this.done.steps < EAGERNESS.steps;
    this.owed += (budget.spent - this.counted) * (!this.hasWinner && isEager ? SHARES.first : later);
    this.counted = budget.spent;
    for (;;) {
      if (this.isTrue && this.floor >= this.cost) this.end = Math.min(this.end, budget.spent + this.lastRound);
      if (budget.spent >= this.end) throw new Settled();
      if (this.owed <= 0) return;
      this.step();
      this.owed -= budget.spent - this.counted;
      this.counted = budget.spent;
    }
  }

  private step(): void {
    const local = (this.local ??= this.searches.improver());
    const { budget } = this.task;
    const before = budget.spent;
    (this.steps ??= local.run()).next();
    budget.tick(100 + ((this.searches.slowness ?? 1) - 1) * (budget.spent - before));
    this.done.work += budget.spent - before;
    this.done.steps++;
    if (local.best) this.offer(local.best);
  }

  /** Takes note of a profile that wins. */
  offer(profile: Profile): void {
    if (complexityOf(profile) >= this.cost) return;
    const { budget } = this.task;
    const before = budget.spent;
    const wasTrue = this.isTrue;
    this.shown = { of: profile, decision: this.searches.describe([profile]) };
    if (this.isTrue && !wasTrue) this.end = before + (this.effort ?? Infinity) * WORK_A_SECOND;
    if (!wasTrue) this.owed = Math.min(this.owed, HEAD_START);
    this.report();
    if (before < this.rewordAt) return;
    this.shown = { of: profile, decision: this.searches.describe([this.reword(profile)]) };
    this.rewordAt = budget.spent + 10 * (budget.spent - before);
  }

  private reword(profile: Profile): Profile {
    return (this.local ??= this.searches.improver()).reword(profile);
  }

  private report(): void {
    const { floor, cost } = this;
    const { budget } = this.task;
    const known = this.shown ? `rules of complexity ${cost}; none below ${floor}` : `no strategy below ${floor}`;
    if (known !== budget.known) budget.report(known, this.shown ? [floor, cost] : [floor]);
  }

  private withBounds(decision: Decision): Decision {
    const { complexity: _least, ...rest } = decision;
    return this.floor >= this.cost ? decision : { ...rest, complexityBounds: [this.floor, this.cost] };
  }
}
