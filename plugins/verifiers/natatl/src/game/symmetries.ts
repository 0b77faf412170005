import { type Budget, DisjointSets, Interner, joined } from 'stratum-mc/data';
import { NO_RULE, type Question } from 'stratum-mc/solvers/guards';
import type { MemberClasses } from './member-classes.js';
import { bisimilar, coloured } from './quotient.js';
import type { RuleGame } from './rule-game.js';

/** The images of a member's classes, of its prescriptions, and of its guards of one symbol. */
export interface Renaming {
  readonly classes: readonly number[];
  readonly prescriptions: readonly number[];
  readonly guards: readonly number[];
}

/** A renaming for each member. It is its own inverse, and a profile wins if and only if its image does. */
export type Symmetry = readonly Renaming[];

/** The first number in a name, as in `punish[2]`. */
const INDEX = /\d+/;
/** Only so many indices are tried, since each pair is. */
const MOST_INDICES = 16;

/** Where each of the images is among the keys, if that is a permutation. */
function permutation(keys: readonly string[], images: readonly string[]): number[] | undefined {
  const places = new Map(keys.map((key, place) => [key, place]));
  const found = images.map((image) => places.get(image) ?? -1);
  return found.includes(-1) || new Set(found).size < keys.length ? undefined : found;
}

/** What swapping indices in names does to a member, if it maps atoms to atoms, actions to actions and classes to classes. */
function renaming(
  own: MemberClasses,
  actions: readonly string[],
  swap: (name: string) => string,
  budget: Budget,
): Renaming | undefined {
  const { guards: table, firesIn, count } = own;
  const rename = (names: readonly string[]): number[] | undefined => permutation(names, names.map(swap));
  // Under `jmm`, a member without actions has a prescription that names none.
  const prescriptions = rename(own.prescriptions.map((action) => (action === NO_RULE ? '' : (actions[action] ?? '?'))));
  const atoms = prescriptions && rename(table.atoms.map(({ atom }) => atom.name));
  if (!atoms) return undefined;

  const each = Array.from({ length: count }, (_, c) => c);
  const sets = [...table.atoms.map(({ holds }) => holds), ...firesIn];
  const setImages = [...atoms.map((atom) => sets[atom]), ...prescriptions.map((prescription) => firesIn[prescription])];
  budget.tick(4 * count * sets.length);
  const [keys, images] = [sets, setImages].map((all) => each.map((c) => all.map((set) => +set.has(c)).join('')));
  const classes = permutation(keys, images);
  if (!classes) return undefined;

  const masks = (order: readonly number[]): string[] =>
    Array.from({ length: table.first(2) }, (_, guard) => order.map((c) => +table.holds(guard, c)).join(''));
  return { classes, prescriptions, guards: permutation(masks(each), masks(classes))! };
}

/** A test that most renamings fail at once: the classes that trade places have equally many nodes. */
function keepsSizes({ classOf, count }: MemberClasses, { classes }: Renaming): boolean {
  const sizes = new Int32Array(count);
  for (const c of classOf) if (c >= 0) sizes[c]++;
  return classes.every((image, c) => sizes[image] === sizes[c]);
}

/** Whether the starts are bisimilar to those of the renamed game. */
function preserves(symmetry: Symmetry, question: Question, game: RuleGame, members: readonly MemberClasses[]): boolean {
  const boxes = new Interner<string>();
  const [plain, renamed] = [undefined, symmetry].map((images) => {
    const classOf = members.map((own, m) => own.classOf.map((c) => images?.[m].classes[c] ?? c));
    const boxIds = game.boxes.map((box) => {
      const sides = members.map(({ prescriptions }, m) =>
        prescriptions.map((_, i) => +box[m].includes(prescriptions[images?.[m].prescriptions[i] ?? i])),
      );
      return boxes.idOf(sides.join());
    });
    return coloured(game, classOf, boxIds);
  });
  const { moveStart, outcomes, stateOf } = game;
  const both = {
    moveStart: joined(moveStart, moveStart.subarray(1), game.moveBox.length),
    moveLabel: joined(plain.moveLabel, renamed.moveLabel),
    outcomes: {
      start: joined(outcomes.start, outcomes.start.subarray(1), outcomes.entries.length),
      entries: joined(outcomes.entries, outcomes.entries, stateOf.length),
    },
    colourings: plain.colourings.map((colours, i) => joined(colours, renamed.colourings[i])),
  };
  const { classOf } = bisimilar(both, question.budget);
  const starts = question.starts.cells.entries.map((state) => game.nodeOf[state]).filter((node) => node >= 0);
  const blocks = new Set(starts.map((node) => classOf[node]));
  return starts.every((node) => blocks.has(classOf[stateOf.length + node]));
}

/**
 * Symmetries of a game with one demand, such as those between interchangeable opponents. The names only suggest them:
 * each swaps two indices that actions have, and is proved on the game.
 */
export function symmetriesOf(question: Question, game: RuleGame, members: readonly MemberClasses[]): Symmetry[] {
  const names = question.members.flatMap(({ actions }) => actions);
  const indices = [...new Set(names.flatMap((name) => INDEX.exec(name) ?? []))].slice(0, MOST_INDICES);
  const interchangeable = new DisjointSets(indices.length);
  const found: Symmetry[] = [];
  indices.forEach((one, i) =>
    indices.slice(0, i).forEach((other, j) => {
      const swap = (name: string): string =>
        name.replace(INDEX, (index) => (index === one ? other : index === other ? one : index));
      const symmetry = members.map((own, m) => renaming(own, question.members[m].actions, swap, question.budget));
      if (!symmetry.every((own) => own !== undefined)) return;
      if (!symmetry.every((own, m) => keepsSizes(members[m], own))) return;
      // A product of swaps that have been proved needs no proof.
      if (interchangeable.find(i) !== interchangeable.find(j) && !preserves(symmetry, question, game, members)) return;
      interchangeable.merge(i, j);
      found.push(symmetry);
    }),
  );
  return found;
}
