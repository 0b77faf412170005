import type { Arena, Game } from 'stratum-mc/core';
import { type Budget, IntList, Sequences, type Signatures, sortDistinct } from 'stratum-mc/data';

/** What two states must have in common, beyond what is true in them. */
export interface Behaviour {
  /** If paths matter: the same edges, where labels with one number here count as equal. */
  readonly labelClass: Int32Array | undefined;
  /** The same sets of outcomes for the moves in each of these. */
  readonly arenas: readonly Arena[];
  /** A move whose outcomes include all those of another enforces nothing more, and is left out. */
  readonly onlyBestMoves: boolean;
}

export class GameSignatures implements Signatures {
  private readonly whole: Sequences;
  private readonly outcomeSets: Sequences;
  private readonly moves = new IntList();
  /** Pairs of integers, each as one double, so that they sort quickly. */
  private pairs = new Float64Array(64);

  constructor(
    private readonly game: Game,
    private readonly behaviour: Behaviour,
    private readonly budget: Budget,
  ) {
    this.whole = new Sequences(budget);
    this.outcomeSets = new Sequences(budget);
  }

  clear(): void {
    this.whole.clear();
    this.outcomeSets.clear();
  }

  of(state: number, blockOf: Int32Array): number {
    const { labelClass, arenas } = this.behaviour;
    this.budget.tick(1 + this.game.edgeStart[state + 1] - this.game.edgeStart[state]);
    for (let i = 0; i < arenas.length; i++) this.writeMoves(arenas[i], state, blockOf);
    if (labelClass) this.writeEdges(labelClass, state, blockOf);
    return this.whole.end();
  }

  private writeEdges(labelClass: Int32Array, state: number, blockOf: Int32Array): void {
    const { edgeStart, edgeLabel, edgeTarget, stateCount } = this.game;
    const first = edgeStart[state];
    const count = edgeStart[state + 1] - first;
    if (count > this.pairs.length) this.pairs = new Float64Array(2 * count);
    const { pairs } = this;
    const { values } = this.whole;
    for (let i = 0; i < count; i++)
      pairs[i] = labelClass[edgeLabel[first + i]] * stateCount + blockOf[edgeTarget[first + i]];
    for (let i = 0, end = sortDistinct(pairs, 0, count); i < end; i++) {
      const label = Math.floor(pairs[i] / stateCount);
      values.push(label);
      values.push(pairs[i] - label * stateCount);
    }
  }

  private writeMoves({ moveStart, outcomeStart, outcomes }: Arena, state: number, blockOf: Int32Array): void {
    const { outcomeSets, moves } = this;
    moves.length = 0;
    for (let move = moveStart[state]; move < moveStart[state + 1]; move++) {
      for (let i = outcomeStart[move]; i < outcomeStart[move + 1]; i++) outcomeSets.values.push(blockOf[outcomes[i]]);
      moves.push(outcomeSets.endSet());
    }
    const sets = moves.items;
    const count = sortDistinct(sets, 0, moves.length);
    let smallest = Infinity;
    for (let i = 0; i < count; i++) smallest = Math.min(smallest, outcomeSets.size(sets[i]));
    for (let i = 0; i < count; i++) {
      const mayBeWorse = this.behaviour.onlyBestMoves && outcomeSets.size(sets[i]) > smallest;
      if (!mayBeWorse || !this.includesAnother(sets[i], count)) this.whole.values.push(sets[i]);
    }
    this.whole.values.push(-1);
  }

  private includesAnother(set: number, count: number): boolean {
    const { outcomeSets } = this;
    const sets = this.moves.items;
    this.budget.tick(count);
    for (let i = 0; i < count; i++) {
      if (outcomeSets.size(sets[i]) < outcomeSets.size(set) && outcomeSets.includes(set, sets[i])) return true;
    }
    return false;
  }
}
