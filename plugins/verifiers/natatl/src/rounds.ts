import {
  type JobKind,
  type JobOutcome,
  type Jobs,
  RangeWalk,
  type SearchRange,
  WHOLE_TREE,
  withPool,
  type WorkerPool,
} from 'stratum-mc/core';
import { Interrupted } from 'stratum-mc/data';

/** A search that goes through one tree after another, such as the rule lists of each complexity. */
export interface Rounds<Input, Job, Value> {
  readonly kind: JobKind<Input, Job, Value>;
  readonly isOver: boolean;
  /** False while an interruption would leave the search unable to go on. */
  readonly canResume: boolean;
  /**
   * Whether the work so far is more than it takes to start workers. It must go by counts, so that a run can be
   * repeated.
   */
  isWorthSharing(patience: number): boolean;
  /** What each worker needs. It is asked for once, when the sharing starts. */
  share(): Input;
  /** Both search a part of the present round. */
  searchAlone(walk: RangeWalk): void;
  searchWith(pool: WorkerPool<Job, Value>, ranges: readonly SearchRange[]): Promise<void>;
  endRound(): void;
}

/**
 * Goes through the rounds: alone at first, and with a worker pool once that has proved long. The answer is the same.
 */
export async function runRounds<Input, Job, Value>(
  rounds: Rounds<Input, Job, Value>,
  jobs: Jobs | undefined,
): Promise<void> {
  let left = workAlone(rounds, () => jobs !== undefined && rounds.isWorthSharing(jobs.patience));
  if (rounds.isOver) return;
  try {
    await withPool(jobs!, rounds.kind, rounds.share(), async (pool) => {
      for (; !rounds.isOver; left = [WHOLE_TREE]) {
        await rounds.searchWith(pool, left);
        rounds.endRound();
      }
    });
  } catch (thrown) {
    // One table of guards may fit where one for each thread did not.
    if (!(thrown instanceof Interrupted && thrown.stop === 'memory' && rounds.canResume)) throw thrown;
    workAlone(rounds, () => false);
  }
}

/** The same pool, with a listener that hears of each outcome at once, and so before the next job is sent. */
export function overheard<Job, Value>(
  pool: WorkerPool<Job, Value>,
  hear: (outcome: JobOutcome<Job, Value>, job: Job) => void,
): WorkerPool<Job, Value> {
  return {
    get capacity() {
      return pool.capacity;
    },
    async run(job, request) {
      const outcome = await pool.run(job, request);
      if (!request.signal.aborted) hear(outcome, job);
      return outcome;
    },
    close: (isFinished) => pool.close(isFinished),
  };
}

/** From the start of the present round until the search is over or `isDue`. Gives what is left of the last round. */
export function workAlone(rounds: Rounds<unknown, unknown, unknown>, isDue: () => boolean): readonly SearchRange[] {
  while (!rounds.isOver) {
    const walk = new RangeWalk(WHOLE_TREE, isDue);
    rounds.searchAlone(walk);
    const left = walk.rest();
    if (left.length > 0) return left;
    rounds.endRound();
  }
  return [];
}
