import type { RangeWalk } from 'stratum-mc/core';
import type { Effort } from '../../effort.js';
import { Product } from '../game/product.js';
import type { DraftRule, RecallGame } from '../game/recall-game.js';
import type { LearntClauses } from './learnt-clauses.js';
import { RuleSearch } from './rule-search.js';

export type Draft = readonly DraftRule[];

/** Whether two profiles that win from these nodes give the same prescriptions in all their plays. */
export function agree(game: RecallGame, starts: readonly number[], effort: Effort, one: Draft, other: Draft): boolean {
  const product = new Product(game, [...one, ...other], game.members.length, effort);
  const positions = new Set(starts.map((node) => product.start(node)));
  for (const position of positions) {
    const prescriptions = product.prescriptionsAt(position, 0, one.length);
    if (
      product
        .prescriptionsAt(position, one.length)
        .some((prescription, member) => prescription !== prescriptions[member])
    )
      return false;
    for (const next of product.onward(position) ?? []) positions.add(next);
  }
  return true;
}

/** Up to `most` winning profiles, no two of which agree. */
export class Winners {
  readonly found: Draft[] = [];

  constructor(
    private readonly learntClauses: LearntClauses,
    readonly most: number,
  ) {}

  get isFull(): boolean {
    return this.found.length >= Math.max(this.most, 1);
  }

  add(rules: Draft): void {
    const { game, starts, effort } = this.learntClauses;
    if (this.isFull || this.found.some((earlier) => agree(game, starts, effort, earlier, rules))) return;
    this.found.push(rules);
  }

  /** Adds those of one complexity in the walk's range. */
  search(complexity: number, walk: RangeWalk, refutedTo?: readonly number[]): void {
    const onFound = (rules: Draft): boolean => {
      this.add(rules);
      return this.isFull;
    };
    new RuleSearch(this.learntClauses, onFound, walk, refutedTo).run(complexity);
  }
}
