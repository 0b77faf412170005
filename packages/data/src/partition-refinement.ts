import type { Budget } from './budget.js';
import { IntList } from './int-list.js';
import type { Rows } from './rows.js';

/** What a state can do, seen through the present blocks. It may depend on the blocks of the state and its successors. */
export interface Signatures {
  /** Equal for equal signatures; counts from 0 since the last `clear`. */
  of(state: number, blockOf: Int32Array): number;
  clear(): void;
}

/**
 * The coarsest partition that refines `blockOf` and in which the states of a block have one signature; it is written
 * over `blockOf`, and its number of blocks is returned. When a block splits, its largest part keeps the number, and only the predecessors of the other
 * parts are looked at again. A state therefore changes its number at most log n times.
 */
export function refinePartition(
  blockOf: Int32Array,
  blocks: number,
  predecessors: Rows,
  signatures: Signatures,
  budget: Budget,
): number {
  budget.reserve(blockOf.length * 32);
  return new Refinement(blockOf, blocks, predecessors, signatures, budget).run();
}

class Refinement {
  /**
   * Block `b` is `states[start[b] .. end[b] - 1]`. Those before `clean[b]` are *stale*: their signatures may have
   * changed. The others still share one.
   */
  private readonly states: Int32Array;
  private readonly position: Int32Array;
  private readonly start: Int32Array;
  private readonly clean: Int32Array;
  private readonly end: Int32Array;
  /** The blocks with stale states. */
  private waiting = new IntList();
  private readonly stale = new IntList();
  private readonly groupOf = new IntList();
  private readonly groupEnd = new IntList();

  constructor(
    private readonly blockOf: Int32Array,
    private blocks: number,
    private readonly predecessors: Rows,
    private readonly signatures: Signatures,
    private readonly budget: Budget,
  ) {
    const count = blockOf.length;
    [this.states, this.position, this.start, this.clean, this.end] = Array.from(
      { length: 5 },
      () => new Int32Array(count),
    );
    const { start, clean, end } = this;
    for (let state = 0; state < count; state++) end[blockOf[state]]++;
    for (let block = 0, at = 0; block < blocks; block++) {
      start[block] = clean[block] = at;
      at = end[block] += at;
      this.waiting.push(block);
    }
    for (let state = 0; state < count; state++) this.put(state, clean[blockOf[state]]++);
  }

  run(): number {
    for (let round = new IntList(); this.waiting.length > 0; round.length = 0) {
      [round, this.waiting] = [this.waiting, round];
      for (let i = 0; i < round.length; i++) this.split(round.items[i]);
    }
    return this.blocks;
  }

  private put(state: number, at: number): void {
    this.states[at] = state;
    this.position[state] = at;
  }

  private split(block: number): void {
    const { states, blockOf, start, clean, end, groupEnd } = this;
    const [from, to] = [start[block], end[block]];
    const groups = this.group(from, clean[block], to);
    clean[block] = from;
    if (groups === 1) return;

    const ends = groupEnd.items;
    const startOf = (group: number): number => (group === groups - 1 ? from : ends[group + 1]);
    let largest = 0;
    for (let group = 1; group < groups; group++) {
      if (ends[group] - startOf(group) > ends[largest] - startOf(largest)) largest = group;
    }
    const moved = this.stale;
    moved.length = 0;
    for (let group = 0; group < groups; group++) {
      const part = group === largest ? block : this.blocks++;
      start[part] = clean[part] = startOf(group);
      end[part] = ends[group];
      for (let at = start[part]; part !== block && at < end[part]; at++) {
        blockOf[states[at]] = part;
        moved.push(states[at]);
      }
    }
    for (let i = 0; i < moved.length; i++) this.markAround(moved.items[i]);
  }

  /**
   * Sorts the stale states by signature, and gives the number of groups. Group 0 comes last, because it is that of
   * the clean states, which must not be touched. `groupEnd` says where each group ends.
   */
  private group(from: number, clean: number, to: number): number {
    const { states, blockOf, signatures, stale, groupOf, groupEnd } = this;
    stale.length = groupOf.length = groupEnd.length = 0;
    signatures.clear();
    if (clean < to) groupEnd.push(signatures.of(states[clean], blockOf));
    for (let at = from; at < clean; at++) {
      const group = signatures.of(states[at], blockOf);
      if (group === groupEnd.length) groupEnd.push(0);
      groupEnd.items[group]++;
      stale.push(states[at]);
      groupOf.push(group);
    }
    const cursor = groupEnd.items;
    for (let group = groupEnd.length - 1, at = from; group >= 0; group--) {
      const size = cursor[group];
      cursor[group] = at;
      at += size;
    }
    for (let i = 0; i < stale.length; i++) this.put(stale.items[i], cursor[groupOf.items[i]]++);
    cursor[0] = to;
    return groupEnd.length;
  }

  private markAround(state: number): void {
    const { start, entries } = this.predecessors;
    this.budget.tick(1 + start[state + 1] - start[state]);
    this.mark(state);
    for (let i = start[state]; i < start[state + 1]; i++) this.mark(entries[i]);
  }

  private mark(state: number): void {
    const { start, clean, end } = this;
    const block = this.blockOf[state];
    const at = this.position[state];
    if (at < clean[block] || end[block] - start[block] === 1) return;
    if (clean[block] === start[block]) this.waiting.push(block);
    this.put(this.states[clean[block]], at);
    this.put(state, clean[block]++);
  }
}
