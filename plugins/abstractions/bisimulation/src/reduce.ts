import {
  Arenas,
  type Atom,
  type Context,
  type EventAtom,
  Game,
  isConnective,
  isPropositional,
  isTemporal,
  kinded,
  preservedParts,
  type Reduced,
  type ReductionQuery,
} from 'stratum-mc/core';
import { Interner, refinePartition } from 'stratum-mc/data';
import { predecessorsOf } from 'stratum-mc/solvers/games';
import { classify } from 'stratum-mc/system';
import { liftStates, liftTable, liftTrace } from './lift.js';
import { Quotient } from './quotient.js';
import { type Behaviour, GameSignatures } from './signatures.js';

/** What the formulas can tell apart. */
interface Demands {
  readonly atoms: readonly Atom[];
  readonly events: readonly EventAtom[];
  readonly coalitions: readonly (readonly number[])[];
  /** Something looks at paths, rather than at what a coalition can enforce. */
  readonly paths: boolean;
}

/** Without a formula: the named propositions, each agent alone and all together. */
function demandsOf(query: ReductionQuery): Demands {
  const { agents, atoms } = query.specification.vocabulary;
  const parts = preservedParts(query);
  const named = parts.filter((part) => part.kind === 'atom');
  if (query.formula.kind === 'constant') {
    const everyone = [...agents.keys()];
    const coalitions = [...everyone.map((agent) => [agent]), everyone];
    return { atoms: [...atoms.values(), ...named], events: [], coalitions, paths: true };
  }
  const coalitions = new Interner<readonly number[]>();
  for (const part of parts) if (part.kind === 'ability') coalitions.idOf(part.coalition);
  const looksAtPaths = parts.some((part) =>
    part.kind === 'ability'
      ? part.coalition.length === 0
      : !(isPropositional(part) || isConnective(part) || isTemporal(part)),
  );
  return {
    atoms: named,
    events: parts.filter((part) => part.kind === 'event'),
    coalitions: coalitions.values,
    paths: looksAtPaths || query.fairness.length > 0,
  };
}

export async function strong(query: ReductionQuery, context: Context): Promise<Reduced> {
  const game = await context.model(Game);
  const { atoms, coalitions } = demandsOf(query);
  // Where an agent without an action blocks everyone, the repertoires of the opponents matter too.
  const choosers = coalitions.length > 0 && game.rules.noAction === 'blocks' ? game.agents.keys() : coalitions.flat();
  const labelClass = Int32Array.from(game.labels.keys());
  return minimise(game, atoms, [...new Set(choosers)], { labelClass, arenas: [], onlyBestMoves: false }, context);
}

export async function alternating(query: ReductionQuery, context: Context): Promise<Reduced> {
  const game = await context.model(Game);
  const { atoms, events, coalitions, paths } = demandsOf(query);
  const all = await context.model(Arenas);
  const matched = new Interner<readonly boolean[]>();
  const labelClass = Int32Array.from(game.labels, (label) =>
    matched.idOf(events.map(({ matches }) => label.events.some(matches))),
  );
  const behaviour = {
    labelClass: paths ? labelClass : undefined,
    arenas: coalitions.map((coalition) => all.of(coalition)),
    // Fairness takes outcomes away, after which a move with more of them may be the only one that is left.
    onlyBestMoves: query.fairness.length === 0,
  };
  return minimise(game, atoms, [], behaviour, context);
}

/** Merged states agree on the atoms, on being a deadlock, on what the `choosers` may choose, and on `behaviour`. */
function minimise(
  game: Game,
  atoms: readonly Atom[],
  choosers: readonly number[],
  behaviour: Behaviour,
  context: Context,
): Reduced {
  const { budget } = context;
  const sets = [game.deadlocks, ...new Set(atoms.map((atom) => game.satisfying(atom)))];
  const offers = choosers.map((agent) => game.repertoire(agent).setOf);
  const words = Math.ceil(sets.length / 32);
  const { classOf, firstMember } = classify(game.stateCount, words + offers.length, budget, (state, key) => {
    for (let word = 0; word < words; word++) key[word] = 0;
    for (let i = 0; i < sets.length; i++) if (sets[i].has(state)) key[i >> 5] |= 1 << (i & 31);
    for (let i = 0; i < offers.length; i++) key[words + i] = offers[i][state];
  });
  refinePartition(
    classOf,
    firstMember.length,
    predecessorsOf(game, budget),
    new GameSignatures(game, behaviour, budget),
    budget,
  );

  const quotient = new Quotient(game, classOf, budget);
  const { labelClass } = behaviour;
  return {
    root: kinded(Game, quotient.game),
    liftStates: (names) => liftStates(quotient, names),
    originalStates: async () => BigInt(game.stateCount),
    lift: async ({ trace, strategy, ...decision }) => ({
      ...decision,
      // Where paths do not matter, a trace can only be the one state in which a proposition fails.
      ...(trace &&
        (labelClass ? liftTrace(quotient, trace, labelClass, budget) : trace.steps.length === 0 && { trace })),
      ...(strategy?.kind === 'table' && liftTable(quotient, strategy, await context.model(Arenas), budget)),
    }),
  };
}
