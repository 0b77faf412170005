import type { Jobs } from 'stratum-mc/core';
import { Interrupted, rowCount } from 'stratum-mc/data';
import type { Failure, Profile, Question } from 'stratum-mc/solvers/guards';
import { Effort } from '../effort.js';
import { classGame } from '../game/class-game.js';
import { quotient } from '../game/quotient.js';
import { type RuleGame, ruleGame } from '../game/rule-game.js';
import { symmetriesOf } from '../game/symmetries.js';
import { LearntClauses, type Reduction } from '../learning/learnt-clauses.js';
import type { Assignment } from '../learning/oracle.js';
import { runRounds, workAlone } from '../rounds.js';
import { ListRounds } from './list-rounds.js';
import { Deepening } from './search/deepening.js';
import { ExistenceSearch } from './search/existence.js';
import type { Searching } from './search/round.js';
import { complexityAtMost } from './search/upper-bound.js';

/**
 * Above this bound, half the work goes into whether any rules win at all. Below it, exhausting the bound is quicker.
 */
const FAR_BOUND = 24;
/** That question always gets this much work. More tells "no rules at all" more often, and slows each `false`. */
const SMALL_WORK = 5e6;

/** Answers one question about natural strategies without recall. Each instance serves one call. */
export class NaturalSolver {
  private readonly learnt: LearntClauses;
  private readonly existence: ExistenceSearch;
  private existenceWork = 0;

  constructor(
    private readonly question: Question,
    private readonly game: RuleGame = ruleGame(question),
    /** Whether another search has found some profile that wins. */
    private readonly hasWinner = (): boolean => false,
  ) {
    this.learnt = new LearntClauses(classGame(question, game), new Effort(question.budget));
    this.existence = new ExistenceSearch(this.learnt);
  }

  /** Up to `most` least profiles that meet the one demand, no two of which give the same prescriptions everywhere. */
  leastProfiles(most: number): Profile[] | Failure {
    return this.alone(this.seekLeast(most));
  }

  /** The demands that some profile within the bound meets. */
  metDemands(): number[] {
    return this.alone(this.seekDemands());
  }

  /** The same answers, with help once the search has proved long. */
  async leastProfilesWith(jobs: Jobs | undefined, most: number): Promise<Profile[] | Failure> {
    return this.together(this.seekLeast(most), jobs);
  }

  async metDemandsWith(jobs: Jobs | undefined): Promise<number[]> {
    return this.together(this.seekDemands(), jobs);
  }

  private alone<Answer>(method: Searching<Answer>): Answer {
    const rounds = new ListRounds(this.learnt, method);
    workAlone(rounds, () => false);
    return rounds.answer;
  }

  private async together<Answer>(method: Searching<Answer>, jobs: Jobs | undefined): Promise<Answer> {
    const rounds = new ListRounds(this.learnt, method);
    await runRounds(rounds, jobs);
    return rounds.answer;
  }

  private *seekLeast(most: number): Searching<Profile[] | Failure> {
    const { learnt } = this;
    const { bound, raiseFloor } = this.question;
    if (!learnt.isWinnable()) return 'unwinnable';
    learnt.reduction = () => this.reduction(most <= 1);
    const deepening = new Deepening(learnt);
    let exists = false;
    while (deepening.complexity <= bound) {
      raiseFloor(deepening.complexity);
      const profiles = yield* deepening.step(Math.max(most, 1));
      if (profiles.length > 0) return profiles;
      if (exists || (bound === Infinity && this.hasWinner()) || (bound <= FAR_BOUND && deepening.complexity <= bound))
        continue;
      const witness = this.seekAnyProfile();
      if (witness === 'none') return 'inexpressible';
      exists = witness !== undefined;
    }
    return exists ? 'too-complex' : 'none-within-bound';
  }

  private *seekDemands(): Searching<number[]> {
    const { learnt } = this;
    const { bound, budget, starts } = this.question;
    const { retired } = learnt;
    learnt.reduction = () => this.reduction(false);
    const deepening = new Deepening(learnt);
    const goesOn = (): boolean => deepening.complexity <= bound && learnt.isWinnable();
    while (goesOn()) {
      const open = rowCount(starts.demands) - retired.size;
      budget.report(`no strategy below ${deepening.complexity} for the last ${open} of ${open + retired.size} starts`);
      yield* deepening.step('demands');
      // Any profile within the bound will do here, and under a generous one it is far easier to find than the least.
      while (goesOn()) {
        const witness = bound === Infinity ? this.existence.run(Infinity) : this.seekAnyProfile();
        if (witness === 'none') return [...retired];
        if (!witness) break;
        if (bound < Infinity && complexityAtMost(learnt.game, witness, bound, learnt.effort) > bound) break;
        learnt.retireMetBy(witness);
      }
    }
    return [...retired];
  }

  /** Symmetries serve only where one winner is sought: its images are other winners, and may meet other demands. */
  private reduction(seeksOne: boolean): Reduction {
    const { question, learnt } = this;
    try {
      const [game, members] = quotient(question, this.game, learnt.game.members);
      return {
        game: game === this.game ? learnt.game : classGame(question, game, members),
        symmetries: seeksOne ? symmetriesOf(question, game, members) : [],
      };
    } catch (thrown) {
      // The search itself may still fit.
      if (thrown instanceof Interrupted && thrown.stop === 'memory') return { game: learnt.game, symmetries: [] };
      throw thrown;
    }
  }

  /** Why no profile of any complexity meets the one demand, if none does. Unlike the others it sets no limit. */
  obstacle(): Failure | undefined {
    if (!this.learnt.isWinnable()) return 'unwinnable';
    this.learnt.probe();
    return this.existence.run(Infinity) === 'none' ? 'inexpressible' : undefined;
  }

  /** Lets the search for a profile of any complexity catch up with its share of the work. */
  private seekAnyProfile(): Assignment | 'none' | undefined {
    const { effort } = this.learnt;
    const before = effort.spent;
    const others = before - this.existenceWork;
    const share =
      this.question.bound > FAR_BOUND ? others + 10 * SMALL_WORK : Math.min(others / 4, 10 * SMALL_WORK) + SMALL_WORK;
    const witness = this.existence.run(share - this.existenceWork);
    this.existenceWork += effort.spent - before;
    return witness;
  }
}
