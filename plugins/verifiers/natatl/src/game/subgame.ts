import { RowsBuilder, sortDistinct } from 'stratum-mc/data';
import { WON } from 'stratum-mc/solvers/games';
import type { Question } from 'stratum-mc/solvers/guards';
import type { RuleGame } from './rule-game.js';

/**
 * The game on some of its nodes, with all moves or those marked as `kept`. `numberOf` gives the position in `nodes` that stands for
 * a node, or else whether coming to it counts as `WON` or `LOST`. No move that is kept may lead to a lost node.
 */
export function subgame(
  game: RuleGame,
  { starts, budget }: Question,
  nodes: Int32Array,
  numberOf: (node: number) => number,
  kept?: Uint8Array,
): RuleGame {
  const { stateOf, priority, fairPlays } = game;
  const [moves, outcomes] = [new RowsBuilder(), new RowsBuilder()];
  const { entries } = outcomes;
  const winsFairly: number[] = [];
  for (const node of nodes) {
    for (let move = game.moveStart[node]; move < game.moveStart[node + 1]; move++) {
      if (kept?.[move] === 0) continue;
      const first = entries.length;
      let wins = fairPlays?.winsFairly[move];
      for (let i = game.outcomes.start[move]; i < game.outcomes.start[move + 1]; i++) {
        const next = numberOf(game.outcomes.entries[i]);
        if (next === WON) wins = 1;
        else entries.push(next);
      }
      budget.tick(10 + entries.length - first);
      entries.length = sortDistinct(entries.items, first, entries.length);
      outcomes.endRow();
      moves.entries.push(game.moveBox[move]);
      if (fairPlays) winsFairly.push(wins!);
    }
    moves.endRow();
  }
  const nodeOf = game.nodeOf.slice();
  for (const state of starts.cells.entries) if (game.nodeOf[state] >= 0) nodeOf[state] = numberOf(game.nodeOf[state]);
  const { start: moveStart, entries: moveBox } = moves.build();
  return {
    ...game,
    stateOf: nodes.map((node) => stateOf[node]),
    priority: priority && nodes.map((node) => priority[node]),
    fairPlays: fairPlays && {
      endsRound: Uint8Array.from(nodes, (node) => fairPlays.endsRound[node]),
      winsFairly: Uint8Array.from(winsFairly),
    },
    nodeOf,
    moveStart,
    moveBox,
    outcomes: outcomes.build(),
  };
}
