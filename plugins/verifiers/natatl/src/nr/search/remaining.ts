import { IntList, sortDistinct } from 'stratum-mc/data';
import { BLOCKS, CREDIT, END } from '../../learning/clause-store.js';
import type { LearntClauses } from '../../learning/learnt-clauses.js';
import { Needs, prescriptionBit } from './needs.js';

/**
 * Up to so many, `wanted` is worked out afresh at each step. That costs a pass over them, and lets more rules be
 * skipped.
 */
const MANY_CLAUSES = 40;

/** The cost of one member's list. */
export interface Share {
  readonly member: number;
  readonly cost: number;
}

/** What the remaining constraints of one search have in common. */
export interface Layout {
  readonly learnt: LearntClauses;
  /**
   * Words in a mask over all classes. A mask for each prescription is stored as `[word * prescriptions +
   * prescription]`.
   */
  readonly words: number;
  readonly prescriptions: number;
  /** The lists are written in turns, one for each share. */
  readonly shares: readonly Share[];
  /** -1 for a member without a share, which acts freely. */
  readonly turnOfWord: Int32Array;
  /** What the rest of a list costs at least: under `jmm`, its last rule. */
  readonly closingCost: number;
}

/** What the clauses still ask of the rules that follow a prefix. */
export class RemainingConstraints {
  /** The classes that have no prescription yet, and those that the last step gave `prescription`. */
  readonly open: Int32Array;
  readonly decided: Int32Array;
  prescription = 0;
  /** For each prescription, the open classes that may still get it. */
  readonly allowed: Int32Array;
  /** The open classes that some clause now speaks of alone. Such a clause lives on only in `allowed`. */
  readonly pinned: Int32Array;
  /** The offsets of the other clauses that are not satisfied. */
  readonly clauses = new IntList();
  /** For each prescription, at least the classes where it would satisfy a clause, shelved or not, that pins nothing. */
  readonly wanted: Int32Array;
  /** For each turn. */
  readonly needs: Needs[];
  /** Whose list is being written, and what is left of that share. */
  turn = 0;
  budget = 0;
  /** Whether the clauses cannot be satisfied within the shares. The other fields may then be incomplete. */
  isHopeless = false;
  /** Rises with each change. */
  version = 0;
  /** Whether only the clauses in `clauses` count, and not those that are shelved or known elsewhere. */
  private isRelaxed = false;
  private readonly scratch: Int32Array;

  constructor(private readonly layout: Layout) {
    const { words, prescriptions, shares } = layout;
    this.scratch = new Int32Array(words);
    this.open = new Int32Array(words);
    this.decided = new Int32Array(words);
    this.pinned = new Int32Array(words);
    this.allowed = new Int32Array(words * prescriptions);
    this.wanted = new Int32Array(words * prescriptions);
    this.needs = shares.map(() => new Needs());
  }

  get hasManyClauses(): boolean {
    return this.clauses.length > MANY_CLAUSES;
  }

  /** Makes new remaining constraints those of the empty prefix, before any clause is added. */
  start(): void {
    const { prescriptions, learnt, shares } = this.layout;
    for (const { firstClass, firesIn } of learnt.game.members) {
      const first = firstClass >>> 5;
      this.open.set(firesIn[0].words, first);
      firesIn.forEach(({ words }, prescription) =>
        words.forEach((w, i) => (this.allowed[(first + i) * prescriptions + prescription] = w)),
      );
    }
    this.wanted.set(learnt.store.shelved);
    this.clear(0, shares[0]?.cost ?? 0);
  }

  /**
   * Becomes the remaining constraints after the classes in `decided` got `prescription`, which `parent` must allow.
   * False if hopeless.
   */
  follow(parent: RemainingConstraints, turn: number, budget: number): boolean {
    const { words, prescriptions } = this.layout;
    const { open, pinned, allowed, decided } = this;
    for (let w = 0; w < words; w++) {
      const rest = (open[w] = parent.open[w] & ~decided[w]);
      pinned[w] = parent.pinned[w] & rest;
      for (let i = w * prescriptions; i < (w + 1) * prescriptions; i++) allowed[i] = parent.allowed[i] & rest;
    }
    this.isRelaxed = parent.isRelaxed;
    return this.inherit(parent, parent.clauses.length, turn, budget);
  }

  /**
   * As `follow`, but as if one rule could give `prescription` to just those classes of `decided` where that helps.
   * Unless it `keepsClauses`, only the pinned classes still ask for anything.
   */
  relax(parent: RemainingConstraints, budget: number, keepsClauses: boolean): boolean {
    const { open, pinned, allowed, decided } = this;
    open.set(parent.open);
    allowed.set(parent.allowed);
    for (let w = 0; w < open.length; w++) {
      const freed = parent.pinned[w] & decided[w];
      pinned[w] = parent.pinned[w] & ~freed;
      for (let prescription = 0; prescription < this.layout.prescriptions; prescription++)
        allowed[w * this.layout.prescriptions + prescription] |= freed;
    }
    this.isRelaxed = true;
    return this.inherit(parent, keepsClauses ? parent.clauses.length : 0, parent.turn, budget);
  }

  /** Equal keys mean the same constraints on the rest of this list, whatever its budget. */
  writeKey(key: IntList): void {
    const { words, prescriptions, shares, learnt } = this.layout;
    const { open, allowed, pinned, clauses } = this;
    const packed = learnt.store.packed.items;
    const constrained = this.scratch;
    constrained.set(pinned);
    key.push(shares[this.turn].member);
    key.push(shares.length - this.turn);
    for (let later = this.turn + 1; later < shares.length; later++) {
      key.push(shares[later].member);
      key.push(shares[later].cost);
    }
    const from = key.length;
    for (let c = 0; c < clauses.length; c++) {
      const offset = clauses.items[c];
      key.push(offset);
      for (let block = offset + BLOCKS; block < packed[offset + END]; block += prescriptions + 1) {
        for (let i = 1; i <= prescriptions; i++) constrained[packed[block]] |= packed[block + i];
      }
    }
    sortDistinct(key.items, from, key.length);
    learnt.effort.spend(4 * words * prescriptions + 20 * clauses.length);
    for (let w = 0; w < words; w++) {
      const classes = constrained[w] & open[w];
      for (let i = w * prescriptions; i < (w + 1) * prescriptions; i++) key.push(allowed[i] & classes);
    }
  }

  /** Whether the last step satisfied a clause. */
  satisfies(offset: number): boolean {
    const packed = this.layout.learnt.store.packed.items;
    const { decided, prescription } = this;
    const step = this.layout.prescriptions + 1;
    for (let block = offset + BLOCKS, end = packed[offset + END]; block < end; block += step) {
      if ((packed[block + 1 + prescription] & decided[packed[block]]) !== 0) return true;
    }
    return false;
  }

  /** Takes in a clause that the prefix does not satisfy. */
  add(offset: number): void {
    this.version++;
    if (this.weigh(offset)) this.want(offset);
  }

  /** Draws what follows from a clause, and says whether it stays in `clauses`. */
  private weigh(offset: number): boolean {
    const { prescriptions, turnOfWord, learnt } = this.layout;
    const packed = learnt.store.packed.items;
    const { allowed, open } = this;
    const end = packed[offset + END];
    let first = -1;
    let last = -1;
    let classes = 0;
    let bits = 0;
    for (let block = offset + BLOCKS; block < end; block += prescriptions + 1) {
      if (open[packed[block]] === 0) continue;
      const at = packed[block] * prescriptions;
      let alive = 0;
      for (let prescription = 0; prescription < prescriptions; prescription++) {
        const hits = packed[block + 1 + prescription] & allowed[at + prescription];
        if (hits === 0) continue;
        alive |= hits;
        bits |= prescriptionBit(prescription);
      }
      if (alive === 0) continue;
      if (first < 0) first = block;
      last = block;
      classes = alive;
      // Nothing follows while two classes can satisfy it, one of them at no cost.
      if ((bits & 1) === 1 && (first !== last || (alive & (alive - 1)) !== 0)) break;
    }
    if (first < 0) {
      this.isHopeless = true;
      return false;
    }
    const turn = turnOfWord[packed[first]];
    if ((bits & 1) === 0 && turn === turnOfWord[packed[last]] && this.need(turn, bits)) packed[offset + CREDIT]++;
    if (first !== last || (classes & (classes - 1)) !== 0) {
      this.clauses.push(offset);
      return true;
    }
    const at = packed[first] * prescriptions;
    for (let prescription = 0; prescription < prescriptions; prescription++)
      allowed[at + prescription] &= packed[first + 1 + prescription] | ~classes;
    this.pinned[packed[first]] |= classes;
    return false;
  }

  private want(offset: number): void {
    const { prescriptions, learnt } = this.layout;
    const packed = learnt.store.packed.items;
    for (let block = offset + BLOCKS; block < packed[offset + END]; block += prescriptions + 1) {
      const at = packed[block] * prescriptions;
      for (let prescription = 0; prescription < prescriptions; prescription++)
        this.wanted[at + prescription] |= packed[block + 1 + prescription];
    }
  }

  wantShelved(): void {
    this.version++;
    this.layout.learnt.store.shelved.forEach((classes, at) => (this.wanted[at] |= classes));
  }

  dropShelved(): void {
    const { clauses } = this;
    const kept = clauses.view().filter((offset) => !this.layout.learnt.store.isShelved(offset));
    clauses.items.set(kept);
    clauses.length = kept.length;
  }

  private clear(turn: number, budget: number): void {
    this.version++;
    this.turn = turn;
    this.budget = budget;
    this.isHopeless = false;
    this.clauses.length = 0;
    for (let later = turn; later < this.needs.length; later++) this.needs[later].clear();
  }

  /** Takes over the parent's first `length` clauses. */
  private inherit(parent: RemainingConstraints, length: number, turn: number, budget: number): boolean {
    const { words, prescriptions, learnt } = this.layout;
    this.clear(turn, budget);
    for (let w = 0; w < words && !this.isHopeless; w++) this.needPinned(w);
    const { items } = parent.clauses;
    let i = 0;
    for (; i < length && !this.isHopeless; i++) if (!this.satisfies(items[i])) this.weigh(items[i]);
    learnt.effort.spend(20 + words * prescriptions + 12 * i);
    if (!this.isHopeless) {
      // Many clauses want nearly everything, so it is not worth finding out what.
      const { clauses } = this;
      if (this.hasManyClauses) this.wanted.set(parent.wanted);
      else if (this.isRelaxed) this.wanted.fill(0);
      else this.wanted.set(learnt.store.shelved);
      for (let c = 0; c < clauses.length && !this.hasManyClauses; c++) this.want(clauses.items[c]);
      return true;
    }
    if (i === 0) return false;
    // The clause that ended this step is likely to end its siblings too.
    const culprit = items[i - 1];
    learnt.store.packed.items[culprit + CREDIT]++;
    items[i - 1] = items[i >> 2];
    items[i >> 2] = culprit;
    return false;
  }

  /** Notes the actions that the pinned classes of one word cannot do without. */
  private needPinned(word: number): void {
    const { prescriptions, turnOfWord } = this.layout;
    const { allowed } = this;
    const at = word * prescriptions;
    for (let needy = this.pinned[word] & ~allowed[at]; needy !== 0;) {
      const one = needy & -needy;
      let bits = 0;
      let noHarder = -1;
      for (let prescription = 1; prescription < prescriptions; prescription++) {
        if ((allowed[at + prescription] & one) === 0) continue;
        bits |= prescriptionBit(prescription);
        noHarder &= allowed[at + prescription];
      }
      this.need(turnOfWord[word], bits);
      needy &= ~noHarder;
    }
  }

  /** Whether that takes one more rule. */
  private need(turn: number, actions: number): boolean {
    const needs = this.needs[turn];
    const before = needs.rules;
    needs.add(actions);
    if (needs.rules > (turn === this.turn ? this.budget : this.layout.shares[turn].cost)) this.isHopeless = true;
    return needs.rules > before;
  }
}
