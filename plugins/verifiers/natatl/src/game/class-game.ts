import type { Convention } from 'stratum-mc/core';
import { Interner, invert, joined, row, rowCount, type Rows, RowsBuilder } from 'stratum-mc/data';
import type { FairPlays } from 'stratum-mc/solvers/games';
import type { Question } from 'stratum-mc/solvers/guards';
import { type MemberClasses, memberClasses } from './member-classes.js';
import { LOST, type RuleGame, WON } from './rule-game.js';

export interface ClassMember extends MemberClasses {
  /** The classes of all members are numbered through, each member's from a multiple of 32. */
  readonly firstClass: number;
}

/**
 * A rule game whose moves are switched on and off by *literals*. Literal `class * prescriptionCount + prescription`
 * says that the class gets that prescription. A *condition* says that a class gets one of a set of prescriptions, and a
 * move can be made while each of its conditions has a literal left.
 *
 * The last node is the root, with one move for each demand. So it is won when some demand is met.
 */
export interface ClassGame {
  readonly mustEnd: boolean;
  /** As in a `RuleGame`. */
  readonly priority?: Int32Array;
  /** It leaves out the nodes and moves that stand for starts. */
  readonly fairPlays?: FairPlays;
  readonly convention: Convention;
  readonly members: readonly ClassMember[];
  /** A multiple of 32. */
  readonly classCount: number;
  /** The most prescriptions that a member has. */
  readonly prescriptionCount: number;
  /** Condition `class * prescriptionSets.length + set` is about one of these. */
  readonly prescriptionSets: readonly (readonly number[])[];
  /** For each literal, the conditions of moves that it meets. */
  readonly conditionsWith: Rows;
  readonly root: number;
  readonly moveStart: Int32Array;
  readonly nodeOfMove: Int32Array;
  /** For each move. */
  readonly conditions: Rows;
  readonly outcomes: Rows;
  readonly movesByCondition: Rows;
  readonly movesByOutcome: Rows;
}

/** Appends a node for each cell with several states, one that is lost, and the root. */
function withStarts(game: RuleGame, { starts }: Question): { moveStart: Int32Array; outcomes: Rows } {
  const added = new RowsBuilder();
  const nodeCount = game.stateOf.length;
  const lost = nodeCount;
  const nodeOf = (state: number): number => (game.nodeOf[state] === LOST ? lost : game.nodeOf[state]);
  const addMove = (nodes: Int32Array): number => {
    for (const node of nodes) if (node !== WON) added.entries.push(node);
    return added.endRow();
  };
  const cellNodes = new Int32Array(rowCount(starts.cells)).map((_, cell) => {
    const states = row(starts.cells, cell);
    return states.length === 1 ? nodeOf(states[0]) : lost + 1 + addMove(states.map(nodeOf));
  });
  const cellMoves = added.count;
  for (let demand = 0; demand < rowCount(starts.demands); demand++) {
    addMove(row(starts.demands, demand).map((cell) => cellNodes[cell]));
  }
  const moveEnds = new Int32Array(cellMoves + 2).map((_, i) => (i > cellMoves ? added.count : i));
  const { start, entries } = added.build();
  return {
    moveStart: joined(game.moveStart, moveEnds, game.moveBox.length),
    outcomes: {
      start: joined(game.outcomes.start, start.subarray(1), game.outcomes.entries.length),
      entries: joined(game.outcomes.entries, entries),
    },
  };
}

export function classGame(question: Question, game: RuleGame, known?: readonly MemberClasses[]): ClassGame {
  const { budget, convention } = question;
  let classCount = 0;
  const members = question.members.map((_, member): ClassMember => {
    const classes = known?.[member] ?? memberClasses(question, game, member);
    const firstClass = classCount;
    classCount += 32 * classes.guards.words;
    return { ...classes, firstClass };
  });
  const prescriptionCount = Math.max(1, ...members.map(({ prescriptions }) => prescriptions.length));
  const sets = new Interner<number[]>();
  const setOfBox = members.map(({ prescriptions }, member) =>
    Int32Array.from(game.boxes, (box) =>
      sets.idOf(box[member].map((o) => prescriptions.indexOf(o)).filter((o) => o >= 0)),
    ),
  );
  const setCount = sets.values.length;

  const { moveStart, outcomes } = withStarts(game, question);
  const moveCount = rowCount(outcomes);
  budget.reserve(4 * (3 * classCount * setCount + moveCount * (6 + 3 * members.length) + outcomes.entries.length));
  const conditions = new RowsBuilder();
  const nodeOfMove = new Int32Array(moveCount);
  for (let node = 0, move = 0; move < moveCount; move++) {
    while (move === moveStart[node + 1]) node++;
    nodeOfMove[move] = node;
    for (let member = 0; member < members.length && node < game.stateOf.length; member++) {
      const { classOf, firstClass } = members[member];
      if (classOf[node] < 0) continue;
      conditions.entries.push((firstClass + classOf[node]) * setCount + setOfBox[member][game.moveBox[move]]);
    }
    conditions.endRow();
    budget.tick();
  }
  const movesByCondition = invert(conditions.build(), classCount * setCount, budget);
  const literals = new RowsBuilder();
  for (let condition = 0; condition < classCount * setCount; condition++) {
    if (movesByCondition.start[condition] < movesByCondition.start[condition + 1]) {
      const first = Math.floor(condition / setCount) * prescriptionCount;
      for (const prescription of sets.values[condition % setCount]) literals.entries.push(first + prescription);
    }
    literals.endRow();
  }
  return {
    mustEnd: game.mustEnd,
    priority: game.priority && moveStart.subarray(1).map((_, node) => game.priority![node] ?? 1),
    fairPlays: game.fairPlays,
    convention,
    members,
    classCount,
    prescriptionCount,
    prescriptionSets: sets.values,
    conditionsWith: invert(literals.build(), classCount * prescriptionCount, budget),
    root: moveStart.length - 2,
    moveStart,
    nodeOfMove,
    conditions: conditions.build(),
    outcomes,
    movesByCondition,
    movesByOutcome: invert(outcomes, moveStart.length - 1, budget),
  };
}
