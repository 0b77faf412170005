import type { RangeWalk } from 'stratum-mc/core';
import type { Profile } from 'stratum-mc/solvers/guards';
import type { Symmetry } from '../../game/symmetries.js';
import type { LearntClauses } from '../../learning/learnt-clauses.js';
import type { Assignment, Clause } from '../../learning/oracle.js';
import { ListSearch, type OnFound } from './list-search.js';
import type { Share } from './remaining.js';

/** The profiles of one complexity: each member with a floor costs at least that, and `extra` more is shared out. */
export interface Round {
  readonly floors: readonly Share[];
  readonly extra: number;
  /** So many winners that give different prescriptions, or else to retire every demand that some profile meets. */
  readonly seeks: number | 'demands';
  /** A profile may be skipped if one of these maps it to an earlier one. */
  readonly symmetries: readonly Symmetry[];
}

/** A method that leaves its rounds to a driver, which answers each with the winners that it sought. */
export type Searching<Answer> = Generator<Round, Answer, Profile[]>;

export interface Winner {
  readonly profile: Profile;
  /** The same for profiles that give the same prescriptions everywhere. */
  readonly behaviour: string;
}

/** The ways to add `extra` to the floors. */
function* splits(floors: readonly Share[], extra: number): Generator<Share[]> {
  if (floors.length <= 1) {
    if (floors.length === 1 || extra === 0) yield floors.map(({ member, cost }) => ({ member, cost: cost + extra }));
    return;
  }
  const [{ member, cost }, ...others] = floors;
  for (let own = 0; own <= extra; own++) {
    for (const rest of splits(others, extra - own)) yield [{ member, cost: cost + own }, ...rest];
  }
}

function differingFrom({ game }: LearntClauses, { prescription }: Assignment): Clause {
  return game.members.flatMap(({ firstClass, count, prescriptions }) =>
    Array.from({ length: count }, (_, i) => firstClass + i).flatMap((c) =>
      [...prescriptions.keys()].filter((other) => other !== prescription[c]).map((o) => c * game.prescriptionCount + o),
    ),
  );
}

/** Searches the walk's range of a round. `isSettled` says that the rest of the round can add nothing. */
export function searchRound(
  learnt: LearntClauses,
  { floors, extra, seeks, symmetries }: Round,
  walk: RangeWalk,
): { winners: Winner[]; isSettled: boolean } {
  const found = new Map<string, Profile>();
  const onFound: OnFound = (profile, assignment) => {
    if (seeks === 'demands') {
      learnt.retireMetBy(assignment);
      return !learnt.isWinnable();
    }
    const behaviour = assignment.prescription.join();
    if (!found.has(behaviour) && found.set(behaviour, profile).size >= seeks) return true;
    // An earlier range may come to be searched later, and must not find its winners forbidden.
    if (!learnt.hasGaps) learnt.add(differingFrom(learnt, assignment));
    return false;
  };
  let isEnded = false;
  let child = 0;
  for (const shares of splits(floors, extra)) {
    // The cheapest list goes first: the game prunes least while the other members are still free.
    shares.sort((a, b) => a.cost - b.cost);
    isEnded = walk.enter(0, child++) ? new ListSearch(learnt, shares, onFound, walk).run(symmetries) : walk.isOver;
    if (isEnded) break;
  }
  const winners = Array.from(found, ([behaviour, profile]) => ({ behaviour, profile }));
  return { winners, isSettled: isEnded && !walk.isOver };
}
