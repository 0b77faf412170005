import type { Extension, Guard, JobKind, SearchRange } from 'stratum-mc/core';
import { Bitset, type Budget } from 'stratum-mc/data';
import { GuardTable, type Profile } from 'stratum-mc/solvers/guards';
import type { ClassGame, ClassMember } from '../../game/class-game.js';
import type { PlainClauses } from '../../learning/learnt-clauses.js';
import type { Round, Winner } from '../search/round.js';

type PlainMember = Omit<ClassMember, 'firesIn' | 'guards'> & {
  readonly firesIn: readonly Uint32Array[];
  readonly atoms: readonly Uint32Array[];
};

/** A class game as plain data. Its atoms go by their numbers, and each runner makes the guards that it needs. */
export type PlainGame = Omit<ClassGame, 'members'> & { readonly members: readonly PlainMember[] };

export interface ListInput {
  readonly game: PlainGame;
  readonly learntClauses: PlainClauses;
}

export interface ListJob {
  readonly round: Round;
  readonly range: SearchRange;
}

export interface ListValue {
  readonly winners: readonly Winner[];
  /**
   * The job's latest clauses, and all that the runner has ever retired, since what it skips now may rest on an outcome that
   * was lost.
   */
  readonly learntClauses: PlainClauses;
  readonly work: number;
}

export const RuleLists: JobKind<ListInput, ListJob, ListValue> = { id: 'rule-lists' };

export function plainGame(game: ClassGame): PlainGame {
  const members = game.members.map(({ guards: { atoms }, firesIn, ...rest }) => ({
    ...rest,
    firesIn: firesIn.map(({ words }) => words),
    atoms: atoms.map(({ holds }) => holds.words),
  }));
  return { ...game, members };
}

function bitsetOf(words: Uint32Array, size: number): Bitset {
  const set = new Bitset(size);
  set.words.set(words);
  return set;
}

/** Atoms that hold in these sets of classes, named by their numbers. */
export function numberedAtoms(sets: readonly Uint32Array[], classCount: number): Extension<Bitset>[] {
  return sets.map((words, i) => ({
    atom: { kind: 'atom', name: String(i), operands: [] },
    holds: bitsetOf(words, classCount),
  }));
}

export function revivedGame(game: PlainGame, budget: Budget): ClassGame {
  const members = game.members.map((member): ClassMember => {
    const atoms = numberedAtoms(member.atoms, member.count);
    return {
      ...member,
      firesIn: member.firesIn.map((words) => bitsetOf(words, member.count)),
      guards: new GuardTable(() => atoms, member.count, budget),
    };
  });
  return { ...game, members };
}

/** A runner's profile, with the real atoms in place of their numbers. */
export function revivedProfile({ members }: ClassGame, profile: Profile): Profile {
  return profile.map((rules, member) => {
    const revived = (guard: Guard): Guard => {
      if (guard.kind === 'atom') return { ...guard, atom: members[member].guards.atoms[Number(guard.atom.name)].atom };
      if ('left' in guard) return { ...guard, left: revived(guard.left), right: revived(guard.right) };
      return 'operand' in guard ? { ...guard, operand: revived(guard.operand) } : guard;
    };
    return rules.map((rule) => ({ ...rule, guard: revived(rule.guard) }));
  });
}
