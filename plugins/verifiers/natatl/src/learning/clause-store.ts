import { IntList } from 'stratum-mc/data';
import type { Clause } from './oracle.js';

/** Positions in a packed clause. */
export const [END, CREDIT, BLOCKS] = [0, 1, 2];
const SHELVED = -1;

/**
 * The clauses as bit masks, for the search over rule lists. A packed clause is the offset of its end, how often it has
 * been of use lately, and one block for each word of classes that it speaks of: the number of the word and, for each
 * prescription, the classes in it whose literal is in the clause.
 */
export class ClauseStore {
  readonly packed = new IntList();
  /** The offsets of the clauses that are not shelved, oldest first. */
  active: number[] = [];
  /** Their length in `packed` together, without those about one class, which cost nothing to keep. */
  load = 0;
  /** At `word * prescriptionCount + prescription`: the classes whose literal is in some clause that is shelved. */
  readonly shelved: Int32Array;
  private readonly units = new Set<number>();

  constructor(
    classCount: number,
    private readonly prescriptionCount: number,
  ) {
    this.shelved = new Int32Array((classCount / 32) * prescriptionCount);
  }

  /** The literals must ascend. Returns the offset. */
  add(clause: Clause, isUnit: boolean): number {
    const { packed, prescriptionCount } = this;
    const offset = packed.length;
    packed.push(0);
    packed.push(1);
    let block = -1;
    for (const literal of clause) {
      const inClass = Math.floor(literal / prescriptionCount);
      if (block < 0 || packed.items[block] !== inClass >>> 5) {
        block = packed.length;
        packed.push(inClass >>> 5);
        for (let prescription = 0; prescription < prescriptionCount; prescription++) packed.push(0);
      }
      packed.items[block + 1 + (literal % prescriptionCount)] |= 1 << inClass;
    }
    packed.items[offset + END] = packed.length;
    this.active.push(offset);
    if (isUnit) this.units.add(offset);
    else this.load += packed.length - offset;
    return offset;
  }

  /** Takes note that a literal is in a clause that is not in play. */
  shelve(inClass: number, prescription: number): void {
    this.shelved[(inClass >>> 5) * this.prescriptionCount + prescription] |= 1 << inClass;
  }

  isShelved(offset: number): boolean {
    return this.packed.items[offset + CREDIT] === SHELVED;
  }

  /** The active clauses, those that prune most for their length first. */
  byWorth(): number[] {
    const { items } = this.packed;
    const worth = (offset: number): number =>
      this.units.has(offset) ? 2 ** 31 : (items[offset + CREDIT] + 1) / (items[offset + END] - offset);
    return this.active.toSorted((a, b) => worth(b) - worth(a) || b - a);
  }

  /** Shelves the clauses of least worth until the load is at most this. */
  shrinkTo(load: number): void {
    const { items } = this.packed;
    const { prescriptionCount, shelved } = this;
    for (const offset of this.byWorth().reverse()) {
      items[offset + CREDIT] >>= 1;
      if (this.load <= load) continue;
      items[offset + CREDIT] = SHELVED;
      this.load -= items[offset + END] - offset;
      for (let block = offset + BLOCKS; block < items[offset + END]; block += prescriptionCount + 1) {
        for (let prescription = 0; prescription < prescriptionCount; prescription++) {
          shelved[items[block] * prescriptionCount + prescription] |= items[block + 1 + prescription];
        }
      }
    }
    this.active = this.active.filter((offset) => !this.isShelved(offset));
  }
}
