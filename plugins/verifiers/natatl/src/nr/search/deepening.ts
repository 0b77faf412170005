import type { Profile } from 'stratum-mc/solvers/guards';
import type { LearntClauses } from '../../learning/learnt-clauses.js';
import type { Round, Searching } from './round.js';

/** The game is reduced once the search has cost as much as solving it so many times, which dwarfs that. Tests lower this. */
export const beforeReducing = { games: 200 };

/**
 * Searches all profiles by rising complexity, one step at a time. It starts with each member on its own, the others
 * acting freely: what a member needs even then is a floor for its share.
 */
export class Deepening {
  /** No cheaper profile wins. */
  complexity: number;
  private readonly floors: number[];
  /** The member whose floor is being raised. */
  private member: number;

  constructor(private readonly learnt: LearntClauses) {
    const { members, convention } = learnt.game;
    const cheapest = convention === 'jmm' ? 1 : 0;
    this.floors = members.map(() => cheapest);
    this.complexity = cheapest * members.length;
    this.member = members.length > 1 ? 0 : members.length;
  }

  /** Gives the least profiles that it finds, if those are sought. */
  *step(seeks: Round['seeks']): Searching<Profile[]> {
    const { learnt, floors, member } = this;
    if (learnt.effort.spent > beforeReducing.games * learnt.oracle.cost) learnt.reduce();
    learnt.probe();
    const { symmetries } = learnt;
    if (member === floors.length) {
      const extra = this.complexity - floors.reduce((sum, floor) => sum + floor, 0);
      const profiles = yield { floors: floors.map((cost, i) => ({ member: i, cost })), extra, seeks, symmetries };
      if (profiles.length === 0) this.complexity++;
      return profiles;
    }
    if ((yield { floors: [{ member, cost: floors[member] }], extra: 0, seeks: 1, symmetries }).length > 0)
      this.member++;
    else {
      floors[member]++;
      this.complexity++;
    }
    return [];
  }
}
