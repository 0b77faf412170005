import { IntList, row } from 'stratum-mc/data';
import { LOST, solveParity } from 'stratum-mc/solvers/games';
import type { Question } from 'stratum-mc/solvers/guards';
import type { RuleGame } from './rule-game.js';
import { subgame } from './subgame.js';

/** For each node, as in a `ParityGame`. */
export function prioritiesOf({ priority, stateOf, mustEnd }: RuleGame): Int32Array {
  return priority ?? new Int32Array(stateOf.length).fill(mustEnd ? 1 : 0);
}

/** Keeps the nodes from which some strategy wins, however complex, and the moves that stay among them. */
export function winningPart(game: RuleGame, question: Question): RuleGame {
  const { moveStart, outcomes } = game;
  const { won } = solveParity({ ...game, priority: prioritiesOf(game) }, question.budget);
  const numbers = new Int32Array(won.length).fill(LOST);
  const isKept = new Uint8Array(game.moveBox.length);
  const nodes = new IntList();
  const meet = (node: number): void => {
    if (node < 0 || !won[node] || numbers[node] !== LOST) return;
    numbers[node] = nodes.length;
    nodes.push(node);
  };
  for (const state of question.starts.cells.entries) meet(game.nodeOf[state]);
  for (let head = 0; head < nodes.length; head++) {
    for (let move = moveStart[nodes.items[head]]; move < moveStart[nodes.items[head] + 1]; move++) {
      const targets = row(outcomes, move);
      if (!targets.every((target) => won[target])) continue;
      isKept[move] = 1;
      for (const target of targets) meet(target);
    }
  }
  return subgame(game, question, nodes.view(), (node) => numbers[node], isKept);
}
