import { Bitset } from 'stratum-mc/data';
import type { GuardTable } from 'stratum-mc/solvers/guards';
import { LargeGuards } from './large-guards.js';
import { minimalSubset } from './minimal-subset.js';
import type { Prefix } from './prefix.js';

/**
 * A table of guards grows about fourfold with each size, and stops once it has so many words. Scanning it is quicker than
 * making guards where it is small, and slower where it is large. Tests lower this, to make guards on small games.
 */
export const tableLimit = { words: 5e5, wordsForShortLists: 6e7 };
/**
 * A list up to this cost comes to large guards only if the clauses are many and long. Covers then prune little and cost
 * much, so the table may grow further.
 */
const SHORT_LIST = 12;
/** What a guard takes in the table besides its mask. */
const OTHER_WORDS = 8;

/** It goes by the atoms, the classes and the list's cost alone, so that all workers number the rules alike. */
export function isInTable(guards: GuardTable, size: number, listCost: number): boolean {
  const limit = listCost <= SHORT_LIST ? tableLimit.wordsForShortLists : tableLimit.words;
  for (let s = 2; s <= size; s++) if (guards.first(s) * (guards.words + OTHER_WORDS) > limit) return false;
  return true;
}

/** What the search does with the step that has been pushed. */
interface Continuation {
  /** Whether the list could be ended within the budget, if the step decided just those classes where that helps. */
  couldEnd(budget: number): boolean;
  /** True to end the search. */
  visit(): boolean;
}

/**
 * Goes on with each rule of this size and prescription, whose guards are made as they are needed. A guard that leaves
 * too much to the later rules teaches a *cover*: a few of the classes that it misses, one of which a guard must have.
 */
export function tryLargeRules(
  prefix: Prefix,
  depth: number,
  size: number,
  prescription: number,
  search: Continuation,
): boolean {
  const frame = prefix.frame(depth);
  const { remaining } = frame;
  const member = prefix.member(remaining);
  const demands = prefix.candidates(frame)[prescription];
  demands.update();
  const budget = remaining.budget - size;
  const failsWithout = (missed: readonly number[]): boolean => {
    const classes = demands.open.map((word, w) => word & ~demands.forbidden[w]);
    for (const c of missed) classes[c >>> 5] &= ~(1 << c);
    prefix.pushClasses(depth, classes, prescription);
    return !search.couldEnd(budget);
  };
  const tried = new Set<string>();
  let isEnded = false;
  new LargeGuards(member.guards, demands, prefix.layout.learnt.effort, (fires, guard) => {
    if (tried.size === tried.add(fires.join()).size) return false;
    const missed = new Bitset(member.count);
    missed.words.set(demands.useful.map((word, w) => word & ~fires[w]));
    if (failsWithout([...missed])) demands.covers.push(minimalSubset([...missed], failsWithout));
    else {
      const next = prefix.pushClasses(depth, fires, prescription, guard, size);
      isEnded = prefix.isAllowed(depth) && next.follow(remaining, remaining.turn, budget) && search.visit();
    }
    return isEnded || remaining.isHopeless;
  }).run(size);
  return isEnded;
}
