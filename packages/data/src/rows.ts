import { Budget } from './budget.js';
import { IntList } from './int-list.js';

/** Compressed rows: the entries of row `r` are `entries[start[r] .. start[r + 1] - 1]`. */
export interface Rows {
  readonly start: Int32Array;
  readonly entries: Int32Array;
}

/**
 * The first pass of a counting sort. `start[c + 1]` is where column `c` begins. Used as that column's cursor, it ends
 * up where the next one begins, which is its place in `Rows`. Values of -1 gather before column 0.
 */
function cursors(values: Int32Array, size: number, columns: number, budget: Budget): Int32Array {
  budget.reserve(4 * (size + columns));
  const start = new Int32Array(columns + 2);
  for (let i = 0; i < size; i++) start[values[i] + 2]++;
  for (let c = 2; c < start.length; c++) start[c] += start[c - 1];
  return start;
}

/** For each of `columns` values, the rows that hold it, once for each time that they do. */
export function invert({ start: rowStart, entries }: Rows, columns: number, budget: Budget): Rows {
  const rows = rowStart.length - 1;
  const size = rowStart[rows];
  const start = cursors(entries, size, columns, budget);
  const inverted = new Int32Array(size);
  for (let row = 0; row < rows; row++) {
    const end = rowStart[row + 1];
    for (let i = rowStart[row]; i < end; i++) inverted[start[entries[i] + 1]++] = row;
    budget.tick(1 + end - rowStart[row]);
  }
  return { start: start.subarray(0, columns + 1), entries: inverted };
}

export function row({ start, entries }: Rows, index: number): Int32Array {
  return entries.subarray(start[index], start[index + 1]);
}

export function rowCount(rows: Rows): number {
  return rows.start.length - 1;
}

export class RowsBuilder {
  readonly entries = new IntList();
  private readonly start = new IntList();

  constructor() {
    this.start.push(0);
  }

  get count(): number {
    return this.start.length - 1;
  }

  /** Makes a row of the entries pushed since the last one, and returns its number. */
  endRow(): number {
    this.start.push(this.entries.length);
    return this.count - 1;
  }

  build(): Rows {
    return { start: this.start.view(), entries: this.entries.view() };
  }
}

/** For each value below `count`, the positions where it occurs. A position that holds -1 is in no row. */
export function groupBy(values: Int32Array, count: number, budget = new Budget()): Rows {
  const start = cursors(values, values.length, count, budget);
  const positions = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) positions[start[values[i] + 1]++] = i;
  budget.tick(2 * values.length);
  return { start: start.subarray(0, count + 1), entries: positions };
}

/** One array after the other, with `offset` added to each number of the second. */
export function joined(head: Int32Array, tail: Int32Array, offset = 0): Int32Array {
  const both = new Int32Array(head.length + tail.length);
  both.set(head);
  for (let i = 0; i < tail.length; i++) both[head.length + i] = tail[i] + offset;
  return both;
}
