import type { Guard } from 'stratum-mc/core';
import type { GuardedAction, Profile } from 'stratum-mc/solvers/guards';
import type { ClassMember } from '../../game/class-game.js';
import type { Symmetry } from '../../game/symmetries.js';
import { BLOCKS, END } from '../../learning/clause-store.js';
import type { LearntClauses } from '../../learning/learnt-clauses.js';
import { Assignment, OPEN } from '../../learning/oracle.js';
import { Candidates } from './candidates.js';
import { type Layout, RemainingConstraints, type Share } from './remaining.js';

/** In place of a guard: the step ended a list, or stands for any guard. */
export const NO_GUARD = -1;

const NONE: readonly Symmetry[] = [];

/** One step of the prefix, and how far the search has come with the steps that may follow it. */
export class Frame {
  readonly remaining: RemainingConstraints;
  guard = NO_GUARD;
  /** In place of `guard`, one that is not in the table. */
  large: (() => Guard) | undefined;
  /** The size of `guard` if the next rule could trade places with this one, otherwise 0. */
  size = 0;
  /** Those of the round's symmetries that are known to map each rule of the prefix to itself. */
  symmetries = NONE;
  /** The work done when the game is next to be asked about this prefix, and how often it has been. */
  checkAt = 0;
  checks = 0;
  /** For each turn and prescription. `Prefix.candidates` makes them. */
  readonly candidates: Candidates[][] = [];

  constructor(layout: Layout) {
    this.remaining = new RemainingConstraints(layout);
  }
}

/** The rules chosen so far, as a stack of frames that is kept in step with what is learnt. Frame 0 has no rule. */
export class Prefix {
  readonly layout: Layout;
  private readonly frames: Frame[] = [];
  private readonly assignment: Assignment;
  /** How many clauses the frames know of. */
  private known: number;

  constructor(
    private readonly learnt: LearntClauses,
    shares: readonly Share[],
  ) {
    const { members, classCount, prescriptionCount, convention } = learnt.game;
    const turnOfWord = new Int32Array(classCount / 32);
    members.forEach(({ firstClass }, member) => {
      const turn = shares.findIndex((share) => share.member === member);
      turnOfWord.fill(turn, firstClass / 32);
    });
    const closingCost = convention === 'jmm' ? 1 : 0;
    this.layout = { learnt, words: classCount / 32, prescriptions: prescriptionCount, shares, turnOfWord, closingCost };
    this.assignment = new Assignment(classCount);
    const { remaining } = this.frame(0);
    remaining.start();
    for (const offset of learnt.store.byWorth()) if (this.concerns(offset)) remaining.add(offset);
    this.known = learnt.clauses.length;
    learnt.effort.spend(1000 + 10 * learnt.store.load + 50 * learnt.store.active.length);
  }

  frame(depth: number): Frame {
    return (this.frames[depth] ??= new Frame(this.layout));
  }

  /** The member whose turn it is. */
  member({ turn }: RemainingConstraints): ClassMember {
    return this.learnt.game.members[this.layout.shares[turn].member];
  }

  /** For each prescription of that member. */
  candidates({ remaining, candidates }: Frame): readonly Candidates[] {
    if (!candidates[remaining.turn]) {
      const member = this.member(remaining);
      candidates[remaining.turn] = member.firesIn.map((_, i) => new Candidates(remaining, member, i));
    }
    return candidates[remaining.turn];
  }

  /**
   * Puts a step after `depth`, whose remaining constraints are still to be worked out. `NO_GUARD` decides all that is
   * open.
   */
  push(depth: number, guard: number, prescription: number, size = 0): RemainingConstraints {
    const { remaining } = this.frames[depth];
    const { guards, firstClass, firesIn } = this.member(remaining);
    const { words, masks } = guards;
    const next = this.frame(depth + 1);
    const { decided } = next.remaining;
    const first = firstClass >>> 5;
    const fires = firesIn[prescription].words;
    for (let w = 0; w < decided.length; w++) decided[w] = 0;
    for (let w = 0; w < words; w++) {
      decided[first + w] = remaining.open[first + w] & fires[w] & (guard === NO_GUARD ? -1 : masks[guard * words + w]);
    }
    next.guard = guard;
    next.large = undefined;
    next.size = size;
    next.symmetries = NONE;
    next.remaining.prescription = prescription;
    return next.remaining;
  }

  /** As `push`, for a step that decides these of the member's classes. */
  pushClasses(
    depth: number,
    classes: Int32Array,
    prescription: number,
    large?: () => Guard,
    size = 0,
  ): RemainingConstraints {
    const next = this.push(depth, NO_GUARD, prescription, size);
    next.decided.set(classes, this.member(this.frames[depth].remaining).firstClass >>> 5);
    this.frames[depth + 1].large = large;
    return next;
  }

  /** Whether all classes that the step after `depth` decides may get its prescription. */
  isAllowed(depth: number): boolean {
    const { allowed } = this.frames[depth].remaining;
    const { decided, prescription } = this.frames[depth + 1].remaining;
    for (let w = 0; w < decided.length; w++) {
      if ((decided[w] & ~allowed[w * this.layout.prescriptions + prescription]) !== 0) return false;
    }
    return true;
  }

  /** Tells the frames up to `depth` about the clauses that are new. */
  absorb(depth: number): void {
    const { learnt, frames } = this;
    // The images of the new clauses have been shelved.
    if (this.known < learnt.clauses.length && frames[0].symmetries.length > 0)
      for (let d = 0; d <= depth; d++) frames[d].remaining.wantShelved();
    for (; this.known < learnt.clauses.length; this.known++) {
      const offset = learnt.offsets[this.known];
      if (!this.concerns(offset)) continue;
      for (let d = 0; d <= depth && (d === 0 || !frames[d].remaining.satisfies(offset)); d++) {
        frames[d].remaining.add(offset);
      }
    }
    if (learnt.tidy()) for (let d = 0; d <= depth; d++) frames[d].remaining.dropShelved();
  }

  /** Valid until the next call. */
  assign(depth: number): Assignment {
    const { prescription, rank, banned } = this.assignment;
    prescription.fill(OPEN);
    banned.length = 0;
    for (let d = 1; d <= depth; d++) {
      const { remaining } = this.frames[d];
      for (let w = 0; w < remaining.decided.length; w++) {
        for (let bits = remaining.decided[w]; bits !== 0; bits &= bits - 1) {
          const c = 32 * w + 31 - Math.clz32(bits & -bits);
          prescription[c] = remaining.prescription;
          rank[c] = d;
        }
      }
    }
    return this.assignment;
  }

  profile(depth: number): Profile {
    const lists = this.learnt.game.members.map((): GuardedAction[] => []);
    for (const { guard, large, remaining } of this.frames.slice(1, depth + 1)) {
      if (guard === NO_GUARD && !large) continue;
      const { guards, prescriptions } = this.member(remaining);
      lists[this.layout.shares[remaining.turn].member].push({
        guard: large?.() ?? guards.guard(guard),
        action: prescriptions[remaining.prescription],
      });
    }
    return lists;
  }

  /** A clause that a freely acting member could satisfy asks nothing. */
  private concerns(offset: number): boolean {
    const { turnOfWord, prescriptions } = this.layout;
    const { items } = this.learnt.store.packed;
    for (let block = offset + BLOCKS; block < items[offset + END]; block += prescriptions + 1) {
      if (turnOfWord[items[block]] < 0) return false;
    }
    return true;
  }
}
