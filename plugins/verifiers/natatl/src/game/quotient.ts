import { type Budget, invert, refinePartition, type Rows, Sequences, type Signatures } from 'stratum-mc/data';
import { type Partition, type Question, refine, representatives } from 'stratum-mc/solvers/guards';
import type { MemberClasses } from './member-classes.js';
import type { RuleGame } from './rule-game.js';
import { subgame } from './subgame.js';

/** As a share of the nodes. A larger one saves less than it costs to change over to it. */
const LARGEST_QUOTIENT = 0.9;

/** All that decides which rules win a game. Its labels and colours are numbers from -1. */
export interface ColouredGame {
  readonly moveStart: Int32Array;
  readonly moveLabel: Int32Array;
  readonly outcomes: Rows;
  /** Each gives every node a colour. */
  readonly colourings: readonly Int32Array[];
}

/** `classOf` is for each member, and `boxes` gives equal numbers to boxes that are to count as the same. */
export function coloured(game: RuleGame, classOf: readonly Int32Array[], boxes?: readonly number[]): ColouredGame {
  const { moveStart, moveBox, outcomes, priority, fairPlays } = game;
  return {
    moveStart,
    moveLabel: moveBox.map((box, move) => 2 * (boxes?.[box] ?? box) + (fairPlays?.winsFairly[move] ?? 0)),
    outcomes,
    colourings: [
      ...classOf,
      ...(priority ? [priority] : []),
      ...(fairPlays ? [Int32Array.from(fairPlays.endsRound)] : []),
    ],
  };
}

/** The set of a node's moves, each with its label and the blocks that it may lead to. */
function signaturesOf({ moveStart, moveLabel, outcomes }: ColouredGame, budget: Budget): Signatures {
  const [nodes, moves] = [new Sequences(budget), new Sequences(budget)];
  return {
    clear() {
      nodes.clear();
      moves.clear();
    },
    of(node, blockOf) {
      for (let move = moveStart[node]; move < moveStart[node + 1]; move++) {
        moves.values.push(~moveLabel[move]);
        for (let i = outcomes.start[move]; i < outcomes.start[move + 1]; i++)
          moves.values.push(blockOf[outcomes.entries[i]]);
        nodes.values.push(moves.endSet());
      }
      budget.tick(10 + outcomes.start[moveStart[node + 1]] - outcomes.start[moveStart[node]]);
      return nodes.endSet();
    },
  };
}

/** The coarsest bisimulation. */
export function bisimilar(game: ColouredGame, budget: Budget): Partition {
  const { moveStart, outcomes, colourings } = game;
  const nodeCount = moveStart.length - 1;
  const blocks = colourings.reduce<Partition>((coarse, colours) => refine(coarse, (node) => colours[node] + 1), {
    count: Math.min(1, nodeCount),
    classOf: new Int32Array(nodeCount),
  });
  const successors = { start: moveStart.map((move) => outcomes.start[move]), entries: outcomes.entries };
  const predecessors = invert(successors, nodeCount, budget);
  refinePartition(blocks.classOf, blocks.count, predecessors, signaturesOf(game, budget), budget);
  // Numbered as their first nodes are, so that neighbours stay near in memory.
  return refine(blocks, () => 0);
}

/**
 * The game with its bisimilar nodes merged, and the members' classes in that. Such nodes get the same prescriptions
 * from any rules without recall, so the same profiles win, and each is quicker to play.
 */
export function quotient(
  question: Question,
  game: RuleGame,
  members: readonly MemberClasses[],
): [RuleGame, readonly MemberClasses[]] {
  const classOf = members.map((own) => own.classOf);
  const blocks = bisimilar(coloured(game, classOf), question.budget);
  if (blocks.count > LARGEST_QUOTIENT * game.stateOf.length) return [game, members];
  const nodes = representatives(blocks);
  return [
    subgame(game, question, nodes, (node) => blocks.classOf[node]),
    members.map((own) => ({ ...own, classOf: nodes.map((node) => own.classOf[node]) })),
  ];
}
