/**
 * Part of a search tree whose children are numbered in the order in which they are visited: the paths from `from` up
 * to, but without, `to`. The numbers must not depend on what a search has learnt, and should have few gaps.
 */
export interface SearchRange {
  readonly from: readonly number[];
  /** Absent: to the end. */
  readonly to?: readonly number[];
}

export const WHOLE_TREE: SearchRange = { from: [] };

const MOST_CUTS = 3;
/** How far ahead to cut, in multiples of the progress made. So a job that stops early leaves few, large ranges. */
const STRIDES = [16, 8, 3];

function precedes(path: readonly number[], other: readonly number[] | undefined): boolean {
  if (!other) return true;
  const differs = path.findIndex((child, depth) => child !== other[depth]);
  return differs < 0 ? path.length < other.length : path[differs] < other[differs];
}

/**
 * Keeps a depth-first search within a range, and stops it when it is due. Every leaf lies in exactly one range,
 * but inner nodes are visited again for each range below them.
 */
export class RangeWalk {
  /** The search must unwind: it has passed the end, or it is due. */
  isOver = false;
  private readonly path: number[] = [];
  /** For each depth, the first child that was entered below the present parent; -1 if none was. */
  private readonly firsts: number[] = [-1];
  /** How far `path` agrees with each end. */
  private onFrom = 0;
  private onTo = 0;
  private hasAdvanced = false;
  private cursor: readonly number[] | undefined;

  constructor(
    readonly range: SearchRange,
    private readonly isDue: () => boolean,
  ) {}

  /** The least child worth offering to `enter` at this depth. */
  start(depth: number): number {
    return this.onFrom >= depth ? (this.range.from[depth] ?? 0) : 0;
  }

  /** The greatest. */
  end(depth: number): number {
    return this.onTo >= depth ? (this.range.to?.[depth] ?? Infinity) : Infinity;
  }

  /** Whether to visit this child of the node that was last entered at `depth - 1`. The root's children have depth 0. */
  enter(depth: number, child: number): boolean {
    if (this.isOver || child < this.start(depth)) return false;
    const { from, to } = this.range;
    const isOnFrom = this.onFrom >= depth && child === from[depth];
    this.onFrom = isOnFrom ? depth + 1 : Math.min(this.onFrom, depth - 1);
    if (to && this.onTo >= depth) {
      this.isOver = child > to[depth] || (child === to[depth] && depth === to.length - 1);
      this.onTo = child === to[depth] ? depth + 1 : depth;
    }
    if (this.isOver) return false;
    this.path[depth] = child;
    if (this.firsts[depth] < 0) this.firsts[depth] = child;
    this.firsts[depth + 1] = -1;
    if (isOnFrom) return true;
    if (this.hasAdvanced && this.isDue()) {
      this.cursor = this.path.slice(0, depth + 1);
      this.isOver = true;
    }
    this.hasAdvanced = true;
    return !this.isOver;
  }

  /** What is left, in order, cut where the progress so far suggests that a piece is worth a job. */
  rest(): SearchRange[] {
    const { cursor } = this;
    if (!cursor) return [];
    const cuts: (readonly number[])[] = [];
    for (let depth = 0; depth < cursor.length && cuts.length < MOST_CUTS; depth++) {
      const passed = cursor[depth] - this.firsts[depth];
      for (const stride of passed > 1 ? STRIDES.map((times) => times * passed) : [1]) {
        const cut = [...cursor.slice(0, depth), cursor[depth] + stride];
        if (precedes(cut, this.range.to)) cuts.unshift(cut);
      }
      if (passed > 1) break;
    }
    return [cursor, ...cuts].map((from, i) => ({ from, to: cuts[i] ?? this.range.to }));
  }
}
