import type { JobKind, SearchRange } from 'stratum-mc/core';
import { type PlainGame, plainGame } from '../../nr/parallel/protocol.js';
import type { RecallGame, RecallMember } from '../game/recall-game.js';
import type { LearntClauses } from '../search/learnt-clauses.js';
import type { Draft } from '../search/level.js';

type PlainMember = Omit<RecallMember, 'guards' | 'atoms'> & { readonly atoms: readonly Uint32Array[] };

export interface RecallInput {
  readonly game: Omit<RecallGame, 'members'> & { readonly members: readonly PlainMember[] };
  readonly classGame: PlainGame;
  readonly starts: readonly number[];
}

export interface RecallJob {
  readonly complexity: number;
  readonly most: number;
  /** The search leans on these: between them they rule out every cheaper profile. */
  readonly learntClauses: readonly string[];
  readonly range: SearchRange;
}

export interface RecallAdvice {
  /** What has been learnt since the job's learnt clauses. */
  readonly news: readonly string[];
  /** With the news, the clauses rule out every profile before this path. */
  readonly refutedTo: readonly number[] | undefined;
}

export interface RecallValue {
  readonly found: readonly Draft[];
  /** All the runner's learnt clauses beyond the job's, since what it skipped may rest on a job whose outcome was lost. */
  readonly learnt: readonly string[];
  readonly work: number;
}

export const RecallLists: JobKind<RecallInput, RecallJob, RecallValue> = { id: 'recall-lists' };

export function plainInput({ game, classGame, starts }: LearntClauses): RecallInput {
  const members = game.members.map(({ guards: _guards, atoms, ...rest }) => ({
    ...rest,
    atoms: atoms.map(({ holds }) => holds.words),
  }));
  return { game: { ...game, members }, classGame: plainGame(classGame()), starts };
}

/** All that have been learnt but for these, oldest first. */
export function clausesBeyond({ taught }: LearntClauses, lines: readonly string[]): string[] {
  const omitted = new Set(lines);
  return [...taught].filter((line) => !omitted.has(line));
}

export function adopt(learntClauses: LearntClauses, lines: readonly string[]): void {
  for (const line of lines) if (!learntClauses.taught.has(line)) learntClauses.learn(JSON.parse(line));
}
