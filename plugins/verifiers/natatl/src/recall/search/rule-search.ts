import type { RangeWalk } from 'stratum-mc/core';
import { RULE_BLOCK, ruleBlock } from '../../nr/search/rule-number.js';
import type { DraftRule } from '../game/recall-game.js';
import { END, Frame, IDEAL } from './frame.js';
import type { LearntClauses } from './learnt-clauses.js';

/** From this size on, a relaxed search asks first whether any guard could do. Below it, trying them all is quicker. */
const LARGE_GUARD = 3;
/** Guards that a new one is compared with. More prune more, and make each comparison slower. */
const MOST_RIVALS = 256;
/**
 * Of the guards before a range, so many are looked at again to serve as rivals. More prune more, and slow each job's
 * start.
 */
const MOST_REVISITED = 1000;

/** Gets each winning profile, and returns true to end the search. */
export type OnFound = (rules: readonly DraftRule[]) => boolean;

/**
 * Searches the rule lists of one complexity for one that satisfies all clauses, tries it on the game, and goes on with
 * what its loss teaches. Lists are ordered rule by rule: by size, prescription and guard, a list's end first.
 *
 * Invariant: every cheaper profile violates a clause, and so does every earlier one that this search has passed. That
 * is why a rule may be skipped when such a profile does all that it does for the clauses known now. So complexities
 * must be searched in rising order, and the first winner in the order is found whichever clauses are known.
 * Once a loss has no clause (`LearntClauses.explainsAllLosses`), only the rules that violate one are skipped.
 */
export class RuleSearch {
  private readonly frames: Frame[] = [];
  private readonly checkAt: number[] = [];
  /** For each depth, the children of the present prefix that the walk has: `first` perhaps in part, up to `last`. */
  private readonly first: number[] = [];
  private readonly last: number[] = [];
  /** For each depth on the way to the range's start: the children below this have no winner before that start. */
  private readonly refutedBelow: readonly number[];
  /** Above 0 while a relaxed problem is being searched, in which satisfying the clauses is enough. */
  private relaxed = 0;
  /** Once a winner has been passed, the invariant holds for cheaper profiles only. */
  private hasFound = false;

  /**
   * Searches that each walk a range find the same first winner between them, if all know the learnt clauses of lower
   * complexities. Each leans only on the subtrees that its clauses rule out wholly: those in its own range, and those
   * before the path `refutedTo`.
   */
  constructor(
    private readonly learntClauses: LearntClauses,
    private readonly onFound: OnFound,
    private readonly walk: RangeWalk,
    refutedTo?: readonly number[],
  ) {
    const { from } = walk.range;
    const parting = from.findIndex((child, depth) => child !== refutedTo?.[depth]);
    this.refutedBelow = parting < 0 ? from.map((child) => child + 1) : (refutedTo?.slice(0, parting + 1) ?? []);
  }

  /** Whether `onFound` or the walk ended the search. */
  run(complexity: number): boolean {
    return this.refresh(0) && this.frames[0].bound <= complexity && this.visit(0, complexity);
  }

  private frame(depth: number): Frame {
    return (this.frames[depth] ??= new Frame(this.learntClauses));
  }

  private isLeaf(frame: Frame): boolean {
    return frame.member === this.learntClauses.histories.length;
  }

  /**
   * Tells the frames of the prefix about new clauses. One that they rule out, and all after it, get an infinite bound.
   */
  private refresh(depth: number): boolean {
    let isOpen = true;
    for (let d = 0; d <= depth; d++) {
      const frame = this.frame(d);
      if (d === 0) frame.reset();
      else isOpen &&= frame.follow(this.frames[d - 1], Infinity);
      isOpen &&= frame.bound < Infinity && (this.isLeaf(frame) || frame.survey());
      if (!isOpen) frame.bound = Infinity;
    }
    return isOpen;
  }

  private visit(depth: number, budget: number): boolean {
    const frame = this.frames[depth];
    if (this.isLeaf(frame)) return this.relaxed > 0 || this.reachLeaf(depth);
    if (!frame.survey()) return false;
    const { game, effort } = this.learntClauses;
    this.checkAt[depth] = effort.spent + this.learntClauses.costOfAdvice;
    this.first[depth] = this.relaxed > 0 ? 0 : this.walk.start(depth);
    this.last[depth] = this.relaxed > 0 ? Infinity : this.walk.end(depth);
    if (this.endList(depth, budget)) return true;
    const { guards, prescriptions } = game.members[frame.member];
    const passed = Math.min(this.first[depth], this.refutedBelow[depth] ?? 0);
    let revisits = passed > 0 && this.last[depth] > this.first[depth];
    // Looking at larger guards again would cost more than the subtrees that they can save.
    const largestRival = budget - Math.floor(this.first[depth] / RULE_BLOCK / prescriptions.length);
    const rivals = prescriptions.map((): number[] => []);
    const spent = prescriptions.map((_, prescription) => prescription === 0);
    for (let size = 1; size <= budget && spent.includes(false); size++) {
      revisits &&= size <= largestRival && guards.first(size) < MOST_REVISITED;
      for (let prescription = 1; prescription < prescriptions.length; prescription++) {
        const block = ruleBlock(size, prescription, prescriptions.length);
        if (frame.bound > budget || block > this.last[depth]) return false;
        if (revisits && block < passed)
          this.recallRivals(depth, size, prescription, budget, rivals[prescription], passed - block);
        if (block + RULE_BLOCK <= this.first[depth]) continue;
        spent[prescription] ||=
          size + frame.costBesides(prescription) > budget ||
          (size >= LARGE_GUARD && !this.anyGuardCouldDo(depth, prescription, budget - size));
        if (!spent[prescription] && this.tryRules(depth, size, prescription, budget, rivals[prescription])) return true;
      }
    }
    return false;
  }

  /** Goes on with each rule of this size and prescription. */
  private tryRules(depth: number, size: number, prescription: number, budget: number, rivals: number[]): boolean {
    const { game, effort, histories } = this.learntClauses;
    const frame = this.frames[depth];
    const { guards, prescriptions } = game.members[frame.member];
    const block = ruleBlock(size, prescription, prescriptions.length);
    histories[frame.member].reserve(guards.first(size + 1));
    const end = Math.min(guards.first(size + 1), this.last[depth] - block + 1) | 0;
    for (
      let guard = Math.max(guards.first(size), this.first[depth] - block) | 0;
      guard < end && frame.bound <= budget;
      guard++
    ) {
      if (!this.isWorthTrying(depth, guard, size, prescription, budget, rivals)) continue;
      if (rivals.length < MOST_RIVALS && this.canLeanOn(depth, block + guard)) rivals.push(guard);
      if (this.enter(depth, block + guard) ? this.visit(depth + 1, budget - size) : this.walk.isOver) return true;
      if (this.relaxed === 0 && effort.spent > this.checkAt[depth]) this.tryPrefix(depth);
    }
    return false;
  }

  /** Gathers the rivals that a search from the start would have met before the guard `passed`. */
  private recallRivals(
    depth: number,
    size: number,
    prescription: number,
    budget: number,
    rivals: number[],
    passed: number,
  ): void {
    const { member } = this.frames[depth];
    const { guards } = this.learntClauses.game.members[member];
    this.learntClauses.histories[member].reserve(guards.first(size + 1));
    const end = Math.min(guards.first(size + 1), MOST_REVISITED, passed);
    for (let guard = guards.first(size); guard < end && rivals.length < MOST_RIVALS; guard++) {
      if (this.isWorthTrying(depth, guard, size, prescription, budget, rivals)) rivals.push(guard);
    }
  }

  /** If so, the rule is the step after `depth`. */
  private isWorthTrying(
    depth: number,
    guard: number,
    size: number,
    prescription: number,
    budget: number,
    rivals: readonly number[],
  ): boolean {
    const { game, effort } = this.learntClauses;
    const frame = this.frames[depth];
    const { guards, prescriptions } = game.members[frame.member];
    const histories = this.learntClauses.histories[frame.member];
    const { open, banned, wanted } = frame;
    const { words } = histories;
    const firing = histories.firing.items;
    let helps = 0;
    let word = 0;
    for (let at = prescription; word < words; word++, at += prescriptions.length) {
      if ((banned[at] | wanted[at]) === 0) continue;
      const reached = open[word] & firing[at];
      if ((histories.sure(guard, word) & reached & banned[at]) !== 0) break;
      helps |= histories.mask(guard, word) & reached & wanted[at];
    }
    effort.spend(2 + word);
    const { explainsAllLosses } = this.learntClauses;
    if (word < words || (helps === 0 && explainsAllLosses) || guards.splits(guard)) return false;
    if (!this.step(depth, guard, prescription, size).follow(frame, budget - size)) return false;
    return this.hasFound || !explainsAllLosses || !(this.isSwappable(depth) || this.isOutdone(depth, rivals));
  }

  private canLeanOn(depth: number, child: number): boolean {
    return child > this.first[depth] || child < (this.refutedBelow[depth] ?? 0);
  }

  private enter(depth: number, child: number): boolean {
    return this.relaxed > 0 || this.walk.enter(depth, child);
  }

  private step(depth: number, guard: number, prescription: number, size: number): Frame {
    const next = this.frame(depth + 1);
    next.guard = guard;
    next.prescription = prescription;
    next.size = size;
    return next;
  }

  /**
   * Whether the rule after `depth` could stand before the one at `depth`, to the same effect and earlier in the order.
   */
  private isSwappable(depth: number): boolean {
    const [last, next] = [this.frames[depth], this.frames[depth + 1]];
    if (last.guard < 0) return false;
    if ((next.size - last.size || next.prescription - last.prescription || next.guard - last.guard) >= 0) return false;
    const histories = this.learntClauses.histories[last.member];
    const prescriptions = this.learntClauses.game.members[last.member].prescriptions.length;
    if (!this.canLeanOn(depth - 1, ruleBlock(next.size, next.prescription, prescriptions) + next.guard)) return false;
    const { wanted } = this.frames[depth - 1];
    for (let word = 0; word < histories.words && last.prescription !== next.prescription; word++) {
      const taken = histories.sure(next.guard, word) & histories.firing.items[word * prescriptions + next.prescription];
      if ((taken & last.decided[word] & wanted[word * prescriptions + last.prescription]) !== 0) return false;
    }
    return true;
  }

  /**
   * Whether a guard that has been tried gives the prescription wherever the next rule's is wanted, and takes no more
   * from others.
   */
  private isOutdone(depth: number, rivals: readonly number[]): boolean {
    const { member, wanted, contested } = this.frames[depth];
    const { decided, open, prescription } = this.frames[depth + 1];
    const histories = this.learntClauses.histories[member];
    const prescriptions = this.learntClauses.game.members[member].prescriptions.length;
    const { words, firing } = histories;
    this.learntClauses.effort.spend(3 * rivals.length);
    for (let i = rivals.length - 1; i >= 0; i--) {
      let word = 0;
      for (let at = prescription; word < words; word++, at += prescriptions) {
        const theirs = histories.mask(rivals[i], word) & firing.items[at];
        const taken = histories.sure(rivals[i], word) & theirs;
        if (((decided[word] & ~theirs & wanted[at]) | (taken & open[word] & contested[at])) !== 0) break;
      }
      if (word === words) return true;
    }
    return false;
  }

  /** Ends the present member's list, under `jmm` with a rule whose guard is `true*`. */
  private endList(depth: number, budget: number): boolean {
    const frame = this.frames[depth];
    const { convention, members } = this.learntClauses.game;
    if (convention === 's4h') return this.leaveRest(depth, budget);
    const { guards, prescriptions } = members[frame.member];
    this.learntClauses.histories[frame.member].reserve(guards.first(3));
    for (let prescription = 1; prescription < prescriptions.length && frame.bound <= budget; prescription++) {
      if (!this.step(depth, guards.always, prescription, 2).follow(frame, budget)) continue;
      if (this.enter(depth, prescription) ? this.leaveRest(depth + 1, budget - 2) : this.walk.isOver) return true;
    }
    return false;
  }

  private leaveRest(depth: number, budget: number): boolean {
    if (!this.step(depth, END, 0, 0).follow(this.frames[depth], budget)) return false;
    return this.enter(depth, 0) ? this.visit(depth + 1, budget) : this.walk.isOver;
  }

  /**
   * Whether the rest could be done within `budget` after a rule with this prescription and the best guard imaginable.
   */
  private anyGuardCouldDo(depth: number, prescription: number, budget: number): boolean {
    const frame = this.frames[depth];
    const next = this.step(depth, IDEAL, prescription, 0);
    // A rule that satisfies no clause is of no use.
    if (!next.follow(frame, budget)) return false;
    if (next.clauses.length === frame.clauses.length) return !this.learntClauses.explainsAllLosses;
    this.relaxed++;
    const isPossible = this.visit(depth + 1, budget);
    this.relaxed--;
    return isPossible;
  }

  /** Once a prefix has cost as much work as the game's advice would, it is worth asking for that. */
  private tryPrefix(depth: number): void {
    this.checkAt[depth] = Infinity;
    const frame = this.frames[depth];
    const isKnown = (member: number, prescription: number): boolean => frame.demands(member, prescription);
    if (this.learntClauses.advise(this.rules(depth), frame.member, isKnown)) this.refresh(depth);
  }

  private reachLeaf(depth: number): boolean {
    const rules = this.rules(depth);
    if (this.learntClauses.check(rules)) {
      this.hasFound = true;
      return this.onFound(rules);
    }
    this.refresh(depth);
    return false;
  }

  private rules(depth: number): DraftRule[] {
    return this.frames
      .slice(1, depth + 1)
      .flatMap(({ member, guard, prescription }) => (guard < 0 ? [] : [{ member, guard, prescription }]));
  }
}
