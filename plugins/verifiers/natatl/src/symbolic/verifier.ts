import {
  type Ability,
  AllOption,
  exactly,
  goalSets,
  type Observations,
  type Task,
  type Verifier,
} from 'stratum-mc/core';
import { Anytime, failed, LocalSearch, succeeded } from 'stratum-mc/solvers/guards';
import { type Bdd, NONE, singleton, type World, worldOf } from 'stratum-mc/solvers/symbolic';
import { SymbolicAbility } from './ability.js';
import { servedByAny } from './enumerate.js';
import { leastProfiles } from './refine.js';
import { SymbolicTeacher } from './teacher.js';

/** A step on large diagrams misses the cache, and takes about so many times as long as one on a list. */
const DIAGRAM_STEP = 10;
/** After so many states without rules, trying every profile on all states at once may beat a search for each state. */
const FAILURES_BEFORE_ENUMERATING = 4;
/** Each symbol that the bound allows multiplies the profiles by at least this. */
const PROFILES_PER_SYMBOL = 6;

/** Each strategy that is found serves many states at once, but a failure settles only one. */
function region(ability: SymbolicAbility, wanted: Bdd): Bdd {
  const { bdd, game, bound } = ability;
  const hasOnlyAtoms = ability.members.every(({ features }) => features.observations.variables.length === 0);
  let failures = 0;
  const first = bdd.and(wanted, ability.servedBy(ability.winnable));
  return bdd.iterate<[Bdd, Bdd]>([NONE, first], ([served, left]) => {
    if (left === NONE) return undefined;
    if (
      failures >= FAILURES_BEFORE_ENUMERATING &&
      hasOnlyAtoms &&
      bdd.count(left, game.variables) > PROFILES_PER_SYMBOL ** bound
    ) {
      return [bdd.or(served, servedByAny(ability, left)), NONE];
    }
    const here = singleton(game, bdd.pick(left));
    const found = leastProfiles(ability, ability.startsFor(here), 1, bdd.budget, () => {});
    if (typeof found === 'string') {
      failures++;
      return [served, bdd.minus(left, here)];
    }
    const more = ability.servedBy(ability.wonBy(ability.movesOf(found[0])));
    return [bdd.or(served, more), bdd.minus(left, more)];
  })[0];
}

/** Gives what makes the ability, which belongs to the scope in which that is called. */
async function abilityOf(task: Task<Bdd, Ability>, world: World): Promise<() => SymbolicAbility> {
  const goal = await goalSets(task);
  const observations: Observations<Bdd>[] = [];
  for (const agent of task.formula.coalition) observations.push(await task.observationsOf(agent));
  return () => new SymbolicAbility(task, world, goal, observations);
}

export const verifier: Verifier<Bdd, Ability> = {
  async decide(task) {
    const world = await worldOf(task);
    const { bdd } = world.game;
    const all = task.options.get(AllOption);
    const make = await abilityOf(task, world);
    // The search is asynchronous, so it cannot have a scope.
    const { ability, starts } = bdd.scopeOf(
      () => {
        const made = make();
        return { ability: made, starts: made.startsFor(world.initial) };
      },
      (made) => [made.starts, ...made.ability.roots()],
    );
    const teacher = new SymbolicTeacher(ability, starts);
    const release = bdd.protect(() => teacher.roots());
    const about = {
      bound: ability.bound,
      members: ability.members,
      hasSeveralStarts: bdd.count(starts, world.game.variables) > 1n,
      information: task.information,
    };
    return Anytime.decide(task, ability.bound, {
      improver: () => new LocalSearch(teacher),
      slowness: DIAGRAM_STEP,
      isSequential: true,
      least: async ({ budget, raise }) => leastProfiles(ability, starts, all, budget, raise),
      describe: (found) => (typeof found === 'string' ? failed(found, about) : succeeded(found, about, 'nr', all)),
    }).finally(release);
  },

  async solve(task, wanted) {
    const world = await worldOf(task);
    const make = await abilityOf(task, world);
    return exactly(world.game.bdd.scope(() => region(make(), wanted)));
  },
};
