import type { Extension, Guard } from 'stratum-mc/core';
import { Bitset, type Budget, Interrupted, IntList } from 'stratum-mc/data';

const [TRUE, ATOM, NOT, AND, OR] = [0, 1, 2, 3, 4];
/** A larger table would not fit a typed array once it doubles. */
const MOST_WORDS = 2 ** 30;
/** So many words of masks are also kept by class. Later guards are seldom sifted often enough to repay that. */
const MOST_TRANSPOSED = 2 ** 21;

/**
 * The smallest Boolean guard for each set of classes that a guard can describe, made on demand by rising size.
 * Guards are numbered from 0 in that order, and guard 0 is `true`.
 */
export class GuardTable {
  /** Words in one mask. */
  readonly words: number;
  /** Guard `g` holds in the classes whose bits are set in the `words` words from `g * words`. Replaced as it grows. */
  masks: Int32Array;
  count = 0;
  private readonly everything: Int32Array;
  /** Three numbers a guard: its operator and its operands. */
  private readonly terms = new IntList();
  /** For each guard, a bit for every operator that is outermost in some smallest guard with its mask. */
  private readonly outermost = new IntList();
  private readonly hashes = new IntList();
  private slots = new Int32Array(64).fill(-1);
  /** `firsts[size]` is the first guard of that size. */
  private readonly firsts = [0, 0];
  /** For each block of 32 guards and each class, a bit for every guard that holds there. */
  private readonly transposed: (Int32Array | undefined)[] = [];

  private listed: readonly Extension<Bitset>[] | undefined;

  /** `listAtoms` gives the atoms over the classes, when they are first needed. */
  constructor(
    private readonly listAtoms: () => readonly Extension<Bitset>[],
    private readonly classCount: number,
    private readonly budget: Budget,
  ) {
    this.everything = new Int32Array(Bitset.full(classCount).words);
    this.words = this.everything.length;
    this.masks = new Int32Array(16 * this.words);
  }

  get atoms(): readonly Extension<Bitset>[] {
    return (this.listed ??= this.listAtoms());
  }

  /** The guards of a size are `first(size) .. first(size + 1) - 1`. Makes all smaller ones. */
  first(size: number): number {
    while (this.firsts.length <= size) {
      // The last block is about to get more guards.
      if (this.count >>> 5 < this.transposed.length) this.transposed[this.count >>> 5] = undefined;
      this.addGuardsOf(this.firsts.length - 1);
      this.firsts.push(this.count);
    }
    return this.firsts[size];
  }

  holds(guard: number, inClass: number): boolean {
    return ((this.masks[guard * this.words + (inClass >>> 5)] >>> inClass) & 1) === 1;
  }

  /**
   * Drops guards that hold in one of the classes, 32 at a time. The bits of `guards` count from guard `32 * block`. Far into
   * a large table it drops none.
   */
  sift(block: number, guards: number, classes: IntList): number {
    if (32 * block * this.words > MOST_TRANSPOSED) return guards;
    const holding = (this.transposed[block] ??= this.transpose(block));
    const { items, length } = classes;
    for (let i = 0; i < length && guards !== 0; i++) guards &= ~holding[items[i]];
    return guards;
  }

  /**
   * Whether two rules in a row do the work of one with this guard at no greater cost: so it is with `a | b`, and with
   * `!(a & b)`. A search for the least complexity of a rule list may skip such guards.
   */
  splits(guard: number): boolean {
    const { items } = this.terms;
    return this.isOf(guard, 'or') || (items[3 * guard] === NOT && this.isOf(items[3 * guard + 1], 'and'));
  }

  /** Whether this operator is outermost in some smallest guard for the same classes. */
  isOf(guard: number, operator: 'and' | 'or'): boolean {
    return (this.outermost.items[guard] & (1 << (operator === 'and' ? AND : OR))) !== 0;
  }

  guard(id: number): Guard {
    const [operator, left, right] = this.terms.items.subarray(3 * id, 3 * id + 3);
    if (operator === TRUE) return { kind: 'true' };
    if (operator === ATOM) return { kind: 'atom', atom: this.atoms[left].atom };
    if (operator === NOT) return { kind: 'not', operand: this.guard(left) };
    return { kind: operator === AND ? 'and' : 'or', left: this.guard(left), right: this.guard(right) };
  }

  private transpose(block: number): Int32Array {
    const { masks, words } = this;
    const holding = new Int32Array(32 * words);
    for (let guard = 32 * block; guard < Math.min(32 * block + 32, this.count); guard++) {
      for (let w = 0; w < words; w++) {
        for (let bits = masks[guard * words + w]; bits !== 0; bits &= bits - 1)
          holding[32 * w + 31 - Math.clz32(bits & -bits)] |= 1 << guard;
      }
    }
    return holding;
  }

  /** Among guards of one size and mask the first is kept, so the order here decides how guards read. */
  private addGuardsOf(size: number): void {
    const { firsts, words } = this;
    if (size === 1) {
      this.masks.set(this.everything);
      this.keep(TRUE, 0, 0);
      this.atoms.forEach(({ holds }, atom) => {
        this.masks.set(holds.words, this.count * words);
        this.keep(ATOM, atom, 0);
      });
      return;
    }
    if (this.count === 2 ** this.classCount) return;
    for (let small = 1; 2 * small < size; small++) {
      const large = size - 1 - small;
      for (let left = firsts[small]; left < firsts[small + 1]; left++) {
        for (let right = Math.max(firsts[large], left + 1); right < firsts[large + 1]; right++) {
          this.combine(left, right);
        }
      }
    }
    for (let operand = firsts[size - 1]; operand < firsts[size]; operand++) {
      const { masks, everything, count } = this;
      for (let w = 0; w < words; w++) masks[count * words + w] = everything[w] & ~masks[operand * words + w];
      this.keep(NOT, operand, 0);
    }
  }

  private combine(left: number, right: number): void {
    const { words } = this;
    const [a, b] = [left * words, right * words];
    for (let w = 0, { masks } = this, to = this.count * words; w < words; w++) {
      masks[to + w] = masks[a + w] & masks[b + w];
    }
    this.keep(AND, left, right);
    for (let w = 0, { masks } = this, to = this.count * words; w < words; w++) {
      masks[to + w] = masks[a + w] | masks[b + w];
    }
    this.keep(OR, left, right);
  }

  /** Keeps the mask that was written after the last guard's, if it is new. */
  private keep(operator: number, left: number, right: number): void {
    const { masks, words, slots, count } = this;
    const at = count * words;
    this.budget.tick(words + 4);
    let hash = 0;
    for (let w = 0; w < words; w++) {
      hash = Math.imul(hash ^ masks[at + w], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = hash & (slots.length - 1);
    for (; slots[slot] >= 0; slot = (slot + 1) & (slots.length - 1)) {
      const other = slots[slot];
      if (this.hashes.items[other] !== hash) continue;
      let w = 0;
      while (w < words && masks[other * words + w] === masks[at + w]) w++;
      if (w < words) continue;
      if (other >= this.firsts[this.firsts.length - 1]) this.outermost.items[other] |= 1 << operator;
      return;
    }
    slots[slot] = this.count++;
    this.hashes.push(hash);
    this.outermost.push(1 << operator);
    this.terms.push(operator);
    this.terms.push(left);
    this.terms.push(right);
    if (4 * this.count === slots.length) this.grow();
  }

  /** There are always four slots for each guard that `masks` has room for. */
  private grow(): void {
    const capacity = 2 * this.count;
    if (capacity * (this.words + 4) > MOST_WORDS) throw new Interrupted('memory');
    this.budget.reserve(4 * capacity * (this.words + 9));
    const masks = new Int32Array(capacity * this.words);
    masks.set(this.masks);
    const slots = new Int32Array(4 * capacity).fill(-1);
    for (let guard = 0; guard < this.count; guard++) {
      let slot = this.hashes.items[guard] & (slots.length - 1);
      while (slots[slot] >= 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = guard;
    }
    this.masks = masks;
    this.slots = slots;
  }
}
