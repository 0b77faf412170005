import { IntList } from 'stratum-mc/data';
import type { ClassMember } from '../../game/class-game.js';
import type { GuardDemands } from './large-guards.js';
import type { RemainingConstraints } from './remaining.js';

/** Guards that a new one is compared with. More prune more, and make each comparison slower. */
const MOST_RIVALS = 24;
/** Forbidden classes that guards are sifted by. More leave fewer guards to be looked at one by one. */
const MOST_SIFTED = 96;

/** The guards that the next rule may have, if it has this prescription. */
export class Candidates implements GuardDemands {
  readonly open: Int32Array;
  readonly forbidden: Int32Array;
  readonly useful: Int32Array;
  readonly harmful: Int32Array;
  readonly covers: number[][] = [];
  /** Whether no larger guard can do. */
  isExhausted = false;
  /** Some of the guards that have been tried, and some of the forbidden classes. */
  private readonly rivals = new IntList();
  private readonly sieve = new IntList();
  /** The version of `remaining` that the masks stand for. */
  private version = -1;

  constructor(
    private readonly remaining: RemainingConstraints,
    private readonly member: ClassMember,
    private readonly prescription: number,
  ) {
    const mask = (): Int32Array => new Int32Array(member.guards.words);
    [this.open, this.forbidden, this.useful, this.harmful] = [mask(), mask(), mask(), mask()];
  }

  /** For a new prefix. */
  reset(): void {
    this.isExhausted = false;
    this.rivals.length = 0;
    if (this.covers.length > 0) this.covers.length = 0;
  }

  /** Brings the masks in step with the clauses. */
  update(): void {
    if (this.version === this.remaining.version) return;
    this.version = this.remaining.version;
    const { member, prescription, sieve } = this;
    const { open, allowed, wanted, pinned } = this.remaining;
    const prescriptions = allowed.length / open.length;
    const fires = member.firesIn[prescription].words;
    sieve.length = 0;
    for (let w = 0, word = member.firstClass >>> 5; w < fires.length; w++, word++) {
      const at = word * prescriptions;
      const classes = open[word] & fires[w];
      const forbidden = classes & ~allowed[at + prescription];
      let contested = 0;
      for (let other = 0; other < prescriptions; other++)
        if (other !== prescription) contested |= wanted[at + other] & allowed[at + other];
      this.open[w] = classes;
      this.forbidden[w] = forbidden;
      this.useful[w] = classes & ~forbidden & (wanted[at + prescription] | pinned[word]);
      this.harmful[w] = forbidden | (classes & contested);
      for (let bits = forbidden; bits !== 0 && sieve.length < MOST_SIFTED; bits &= bits - 1)
        sieve.push(32 * w + 31 - Math.clz32(bits & -bits));
    }
  }

  /** The first guard from `start` that is worth trying, or else `end`. */
  next(start: number, end: number): number {
    const { guards } = this.member;
    this.update();
    for (let first = start; first < end; first = (first | 31) + 1) {
      const inRange = (-1 << first) & (end > (first | 31) ? -1 : ~(-1 << end));
      for (let bits = guards.sift(first >>> 5, inRange, this.sieve); bits !== 0; bits &= bits - 1) {
        const guard = (first | 31) - Math.clz32(bits & -bits);
        if (!this.helps(guard) || guards.splits(guard) || this.isOutdone(guard)) continue;
        if (this.rivals.length < MOST_RIVALS) this.rivals.push(guard);
        return guard;
      }
    }
    return end;
  }

  /** Whether the guard holds in a useful class, and in no forbidden one. */
  private helps(guard: number): boolean {
    const { forbidden, useful } = this;
    const { masks, words } = this.member.guards;
    let helped = 0;
    for (let w = 0, at = guard * words; w < words; w++, at++) {
      if ((masks[at] & forbidden[w]) !== 0) return false;
      helped |= masks[at] & useful[w];
    }
    return helped !== 0;
  }

  /** Whether a rule with one of the rivals for its guard leaves the clauses asking no more than this rule does. */
  private isOutdone(guard: number): boolean {
    const { useful, harmful, rivals } = this;
    const { masks, words } = this.member.guards;
    rivals: for (let i = 0; i < rivals.length; i++) {
      for (let w = 0, at = guard * words, rivalAt = rivals.items[i] * words; w < words; w++) {
        const own = masks[at + w];
        const rival = masks[rivalAt + w];
        if (((own & ~rival & useful[w]) | (rival & ~own & harmful[w])) !== 0) continue rivals;
      }
      return true;
    }
    return false;
  }
}
