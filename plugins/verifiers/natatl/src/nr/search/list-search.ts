import { RangeWalk, WHOLE_TREE } from 'stratum-mc/core';
import { invariants } from 'stratum-mc/data';
import type { Profile } from 'stratum-mc/solvers/guards';
import type { Symmetry } from '../../game/symmetries.js';
import type { LearntClauses } from '../../learning/learnt-clauses.js';
import { type Assignment, OPEN } from '../../learning/oracle.js';
import { checkPrefix, checkWinner } from './invariants.js';
import { isInTable, tryLargeRules } from './large-rules.js';
import { NO_GUARD, Prefix } from './prefix.js';
import type { Share } from './remaining.js';
import { RULE_BLOCK, ruleBlock } from './rule-number.js';
import { isSwappable } from './swapping.js';

/** From this size on, a relaxed search asks first whether any guard could do. Below it, trying them all is quicker. */
const LARGE_GUARD = 4;
/**
 * Once at most this part of a share is left, a relaxed search asks first whether the list can be ended at all. It prunes
 * more than the search itself, but its work cannot be shared among workers.
 */
const RELAXED_PART = 0.75;

/**
 * Gets each winning profile. It returns true to end the search, or else sees to it that the profile no longer counts.
 */
export type OnFound = (profile: Profile, assignment: Assignment) => boolean;

/**
 * Searches the rule lists of given costs for a profile that satisfies all clauses, tries it on the game, and goes on
 * with the clause that its loss teaches. Members without a share act freely.
 *
 * Invariant: every profile that is cheaper, or has these costs and comes earlier, violates a clause. That is why a rule
 * may be skipped when such a profile does all that it does for the clauses known now. It also means that complexities
 * must be searched in rising order. After `LearntClauses.expectGaps`, a rule is skipped only if such a profile gives
 * the same prescriptions. Either way no profile is skipped that is the first to win, so that is the one found.
 */
export class ListSearch {
  private readonly prefix: Prefix;
  /** Above 0 while a relaxed problem is being searched, in which it is enough to end the list within its share. */
  private relaxed = 0;

  constructor(
    private readonly learnt: LearntClauses,
    private readonly shares: readonly Share[],
    private readonly onFound: OnFound,
    /** Its depth 0 is the choice of shares. */
    private walk: RangeWalk,
  ) {
    this.prefix = new Prefix(learnt, shares);
  }

  /** Whether `onFound` or the walk ended the search. */
  run(symmetries: readonly Symmetry[]): boolean {
    this.prefix.frame(0).symmetries = symmetries;
    return !this.prefix.frame(0).remaining.isHopeless && this.visit(0);
  }

  private visit(depth: number): boolean {
    const { prefix, walk } = this;
    const frame = prefix.frame(depth);
    const { remaining } = frame;
    if (invariants.areChecked && this.relaxed === 0) checkPrefix(prefix, depth);
    if (remaining.turn === this.shares.length) return this.reachLeaf(depth);
    if (this.relaxed === 0 && this.isDeadEnd(depth)) return false;
    const { effort, oracle } = this.learnt;
    const { closingCost } = prefix.layout;
    const { budget } = remaining;
    if ((budget === closingCost || this.relaxed > 0) && this.endList(depth)) return true;

    const { guards } = prefix.member(remaining);
    const candidates = prefix.candidates(frame);
    const needs = remaining.needs[remaining.turn];
    const { member } = this.shares[remaining.turn];
    frame.checkAt = effort.spent + oracle.cost;
    frame.checks = depth === 0 ? 1 : 0;
    for (const ofPrescription of candidates) ofPrescription.reset();
    for (let size = 1; size <= budget - Math.max(closingCost, needs.rules - 1); size++) {
      for (let prescription = 1; prescription < candidates.length; prescription++) {
        if (remaining.isHopeless) return false;
        const block = ruleBlock(size, prescription, prefix.layout.prescriptions);
        if (this.relaxed === 0 && block > walk.end(depth + 1)) return false;
        if (this.relaxed === 0 && block + RULE_BLOCK <= walk.start(depth + 1)) continue;
        if (candidates[prescription].isExhausted) continue;
        // The first test spares the second, which searches for a hitting set.
        if (size + needs.rules > budget && size + needs.rulesBesides(prescription) > budget) continue;
        if (frame.symmetries.some((images) => images[member].prescriptions[prescription] < prescription)) continue;
        if (size >= LARGE_GUARD && !this.anyGuardCouldDo(depth, prescription, budget - size))
          candidates[prescription].isExhausted = true;
        else if (
          isInTable(guards, size, this.shares[remaining.turn].cost)
            ? this.tryRules(depth, size, prescription)
            : this.tryLargeRules(depth, size, prescription)
        )
          return true;
      }
    }
    return false;
  }

  private isDeadEnd(depth: number): boolean {
    const { budget, turn, hasManyClauses } = this.prefix.frame(depth).remaining;
    // With many clauses it prunes no more than the search itself, which also learns from the game.
    if (hasManyClauses) return false;
    if (budget > RELAXED_PART * this.shares[turn].cost || budget < LARGE_GUARD - 1) return false;
    this.prefix.push(depth, NO_GUARD, 0).decided.fill(0);
    return !this.couldEnd(depth, budget);
  }

  /** Visits the step that was pushed after `depth`, if it is this walk's to visit. */
  private descend(depth: number, child: number): boolean {
    return this.relaxed > 0 || this.walk.enter(depth + 1, child) ? this.visit(depth + 1) : this.walk.isOver;
  }

  /** Goes on with each rule of this size and prescription. */
  private tryRules(depth: number, size: number, prescription: number): boolean {
    const { prefix } = this;
    const { effort } = this.learnt;
    const frame = prefix.frame(depth);
    const { remaining } = frame;
    const member = prefix.member(remaining);
    const { guards } = member;
    const candidates = prefix.candidates(frame)[prescription];
    const block = ruleBlock(size, prescription, prefix.layout.prescriptions);
    const own = this.shares[remaining.turn].member;
    const symmetries = frame.symmetries.filter(
      (images) => size === 1 && images[own].prescriptions[prescription] === prescription,
    );
    let start = guards.first(size);
    let end = guards.first(size + 1);
    if (this.relaxed === 0) {
      start = Math.max(start, this.walk.start(depth + 1) - block) | 0;
      end = Math.max(start, Math.min(end, this.walk.end(depth + 1) - block + 1)) | 0;
    }
    effort.spend(((end - start) >> 1) + guards.words + 4);
    for (let guard = candidates.next(start, end); guard < end; guard = candidates.next(guard + 1, end)) {
      const comesEarlier = (size - frame.size || prescription - remaining.prescription || guard - frame.guard) < 0;
      if (comesEarlier && isSwappable(prefix.frame(depth - 1).remaining, remaining, member, guard, prescription))
        continue;
      if (symmetries.some((images) => images[own].guards[guard] < guard)) continue;

      const next = prefix.push(depth, guard, prescription, size);
      if (symmetries.length > 0)
        prefix.frame(depth + 1).symmetries = symmetries.filter((images) => images[own].guards[guard] === guard);
      if (next.follow(remaining, remaining.turn, remaining.budget - size) && this.descend(depth, block + guard))
        return true;
      if (this.relaxed === 0 && effort.spent > frame.checkAt) this.consultGame(depth);
      if (remaining.isHopeless) return false;
    }
    return false;
  }

  /** The order of these rules depends on what has been learnt. So they have no numbers, and lie in one range. */
  private tryLargeRules(depth: number, size: number, prescription: number): boolean {
    const { prefix, walk } = this;
    if (this.relaxed === 0 && !walk.enter(depth + 1, ruleBlock(size, prescription, prefix.layout.prescriptions)))
      return walk.isOver;
    this.walk = new RangeWalk(WHOLE_TREE, () => false);
    const isEnded = tryLargeRules(prefix, depth, size, prescription, {
      couldEnd: (budget) => this.couldEnd(depth, budget),
      visit: () => this.visit(depth + 1),
    });
    this.walk = walk;
    return isEnded;
  }

  /** Ends the present list, under `jmm` with a rule whose guard is `true`. */
  private endList(depth: number): boolean {
    const { prefix } = this;
    const { remaining } = prefix.frame(depth);
    if (prefix.layout.closingCost === 0) return this.leaveRest(depth);
    const { guards, prescriptions } = prefix.member(remaining);
    guards.first(2);
    for (let prescription = 1; prescription < prescriptions.length && !remaining.isHopeless; prescription++) {
      const next = prefix.push(depth, 0, prescription);
      if (!prefix.isAllowed(depth) || !next.follow(remaining, remaining.turn, 0)) continue;
      const isEntered = this.relaxed > 0 || this.walk.enter(depth + 1, prescription);
      if (isEntered ? this.leaveRest(depth + 1) : this.walk.isOver) return true;
    }
    return false;
  }

  /** Leaves the member's open classes without a rule, and goes on to the next turn. */
  private leaveRest(depth: number): boolean {
    const { prefix } = this;
    const { remaining } = prefix.frame(depth);
    if (remaining.needs[remaining.turn].rules > 0) return false;
    const next = prefix.push(depth, NO_GUARD, 0);
    const turn = remaining.turn + 1;
    if (!prefix.isAllowed(depth) || !next.follow(remaining, turn, this.shares[turn]?.cost ?? 0)) return false;
    return this.relaxed > 0 || this.descend(depth, 0);
  }

  /**
   * Whether the list could be ended within `budget` after a rule with this prescription and the best guard imaginable.
   */
  private anyGuardCouldDo(depth: number, prescription: number, budget: number): boolean {
    const { remaining } = this.prefix.frame(depth);
    const next = this.prefix.push(depth, NO_GUARD, prescription);
    const { prescriptions } = this.prefix.layout;
    for (let w = 0; w < next.decided.length; w++)
      next.decided[w] &= remaining.allowed[w * prescriptions + prescription];
    return this.couldEnd(depth, budget);
  }

  /**
   * Whether the list could be ended within `budget` if the step after `depth` decided just those of its classes where
   * that helps. The pinned classes alone are asked first: with fewer clauses, far more rules are outdone.
   */
  private couldEnd(depth: number, budget: number): boolean {
    const next = this.prefix.frame(depth + 1).remaining;
    const { remaining } = this.prefix.frame(depth);
    const asks = (keepsClauses: boolean): boolean =>
      next.relax(remaining, budget, keepsClauses) &&
      (next.hasManyClauses ? this.visit(depth + 1) : this.learnt.costs.suffices(next, () => this.visit(depth + 1)));
    this.relaxed++;
    const possible = asks(false) && (remaining.clauses.length === 0 || asks(true));
    this.relaxed--;
    return possible;
  }

  /**
   * Each time that a prefix has cost as much work as solving the game would, it is worth a question: first whether it
   * can win at all, then for each action whether it can win without any more of it.
   */
  private consultGame(depth: number): void {
    const { learnt, prefix } = this;
    const frame = prefix.frame(depth);
    const { remaining } = frame;
    const { firstClass, count, prescriptions } = prefix.member(remaining);
    learnt.probe();
    prefix.absorb(depth);
    let banned = frame.checks;
    while (banned > 0 && banned < prescriptions.length && remaining.needs[remaining.turn].demands(banned)) banned++;
    if (banned < prescriptions.length && !remaining.isHopeless) {
      const assignment = prefix.assign(depth);
      for (let c = firstClass; c < firstClass + count && banned > 0; c++) {
        if (assignment.prescription[c] === OPEN) assignment.banned.push(c * prefix.layout.prescriptions + banned);
      }
      learnt.check(assignment);
      prefix.absorb(depth);
    }
    frame.checks = banned + 1;
    frame.checkAt = frame.checks < prescriptions.length ? learnt.effort.spent + learnt.oracle.cost : Infinity;
  }

  private reachLeaf(depth: number): boolean {
    const { learnt, prefix } = this;
    const assignment = prefix.assign(depth);
    if (learnt.check(assignment)) {
      if (invariants.areChecked) checkWinner(prefix, depth, learnt);
      if (this.onFound(prefix.profile(depth), assignment)) return true;
    }
    prefix.absorb(depth);
    return false;
  }
}
