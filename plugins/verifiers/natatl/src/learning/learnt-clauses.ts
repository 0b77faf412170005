import { invariant, invariants, row, rowCount, type Rows, RowsBuilder, Sequences } from 'stratum-mc/data';
import type { Effort } from '../effort.js';
import type { ClassGame } from '../game/class-game.js';
import type { Symmetry } from '../game/symmetries.js';
import { ClauseStore } from './clause-store.js';
import { findHub } from './detours/hub.js';
import { DetourSearch } from './detours/search.js';
import { KnownCosts } from './known-costs.js';
import { oracleFor } from './oracle-for.js';
import { Assignment, type Clause, type Oracle } from './oracle.js';
import { SafetyOracle } from './safety-oracle.js';

/**
 * Probing may take this much work at once, and later half of all work. More prunes sooner, and slows easy questions.
 */
const FREE_PROBING = 2e7;
/** With every so many probes in a row that find nothing, the next ones count as that much dearer again. */
const PROBING_PATIENCE = 16;
/**
 * Words of clauses that the search keeps in play: so many, or so many for each unit of the oracle's cost. More spare the
 * oracle, and make every step slower.
 */
const MOST_LOAD = 40_000;
const LOAD_BY_COST = 0.5;
/** Literals that go to or from a worker with one job. More spare the others' oracles, and take longer to send. */
const MOST_NEWS = 10_000;

/** What is worth passing on of a `LearntClauses`, as plain data. */
export interface PlainClauses {
  readonly clauses: Rows;
  readonly retired: readonly number[];
  readonly unavoidable: number | undefined;
}

/** A game with the same classes and winners that is no larger, and some of its symmetries. */
export interface Reduction {
  readonly game: ClassGame;
  readonly symmetries: readonly Symmetry[];
}

/** The clauses learnt about one game. They stay true as demands are retired. */
export class LearntClauses {
  readonly clauses: Clause[] = [];
  readonly store: ClauseStore;
  /** Where each clause is in the store. */
  readonly offsets: number[] = [];
  oracle: Oracle;
  readonly costs: KnownCosts;
  /** The demands that some profile has been found for. */
  readonly retired = new Set<number>();
  hasGaps = false;
  /** It takes work that only a long search repays. */
  reduction: (() => Reduction) | undefined;
  symmetries: readonly Symmetry[] = [];
  private readonly classes: number[];
  /** The first `knownCount` clauses, to tell which of another's are new. */
  private known: Sequences | undefined;
  private knownCount = 0;
  private probed = 0;
  private probing = 0;
  private fruitless = 0;
  /** Whether another round of probes could find more. */
  private tightened = false;
  /** Undefined until it has been looked for, and null when there is nothing more to learn from it. */
  private hub: { node: number; detours: DetourSearch; work: number } | null | undefined;
  /** The hub, if no winning strategy stays away from it. */
  private unavoidable: number | undefined;

  constructor(
    public game: ClassGame,
    readonly effort: Effort,
    /** A worker does not: what probing finds is sent to it. */
    private readonly probes = true,
  ) {
    this.oracle = oracleFor(game, effort);
    this.store = new ClauseStore(game.classCount, game.prescriptionCount);
    this.costs = new KnownCosts(effort.budget);
    const longest = Math.max(0, ...game.members.map(({ count }) => count));
    this.classes = Array.from({ length: longest }, (_, c) =>
      game.members.flatMap(({ count, firstClass }) => (c < count ? [firstClass + c] : [])),
    ).flat();
  }

  /** Whether any strategy at all, natural or not, is still thought to win. */
  isWinnable(): boolean {
    return this.oracle.refute(new Assignment(this.game.classCount)) === undefined;
  }

  /** Undefined if the assignment wins, and otherwise a clause that says why not. */
  refute(assignment: Assignment): Clause | undefined {
    const clause = this.oracle.refute(assignment);
    if (clause && invariants.areChecked)
      invariant(assignment.violates(clause, this.game.prescriptionCount), 'a loss teaches a clause that rules it out');
    return clause;
  }

  /** Whether the assignment wins. If not, a clause that says why is added. */
  check(assignment: Assignment): boolean {
    const clause = this.refute(assignment);
    if (clause) this.add(clause);
    return !clause;
  }

  /** Whether it speaks of at most one class. */
  isUnit(clause: Clause): boolean {
    const { prescriptionCount } = this.game;
    const first = Math.floor(clause[0] / prescriptionCount);
    return clause.every((literal) => Math.floor(literal / prescriptionCount) === first);
  }

  add(literals: Clause): void {
    const clause = literals.toSorted((a, b) => a - b);
    const isUnit = this.isUnit(clause);
    this.offsets.push(this.store.add(clause, isUnit));
    this.clauses.push(clause);
    this.shelveImages(clause);
    if (isUnit && clause.length > 0 && this.oracle.restrict(clause)) this.tightened = true;
  }

  /** Retires the demands that a winning assignment meets. It then counts as losing. */
  retireMetBy(assignment: Assignment): void {
    this.retire(this.oracle.metBy(assignment));
    this.check(assignment);
  }

  retire(demands: readonly number[]): void {
    for (const demand of demands) {
      if (this.retired.has(demand)) continue;
      this.retired.add(demand);
      this.oracle.retire(demand);
      this.tightened = true;
    }
  }

  /** From now on, parts of the search are done elsewhere, so any literal may be in a clause that is not known here. */
  expectGaps(): void {
    this.hasGaps = true;
    this.store.shelved.fill(-1);
  }

  /** Changes over to the `reduction`, unless that has been done. No search may be under way. */
  reduce(): void {
    if (!this.reduction) return;
    const { game, symmetries } = this.reduction();
    this.reduction = undefined;
    this.symmetries = symmetries;
    for (const clause of this.clauses) this.shelveImages(clause);
    if (game === this.game) return;
    [this.game, this.oracle] = [game, oracleFor(game, this.effort)];
    this.hub = this.unavoidable = undefined;
    for (const demand of this.retired) this.oracle.retire(demand);
    for (const clause of this.clauses) if (clause.length > 0 && this.isUnit(clause)) this.oracle.restrict(clause);
  }

  /** A profile may be skipped because its image violates a clause. So each clause's images count as shelved. */
  private shelveImages(clause: Clause): void {
    const { symmetries, store } = this;
    if (symmetries.length === 0) return;
    const { members, prescriptionCount } = this.game;
    const orbits = new Set(clause);
    for (const literal of orbits) {
      const inClass = Math.floor(literal / prescriptionCount);
      const member = members.findLastIndex(({ firstClass }) => firstClass <= inClass);
      const { firstClass } = members[member];
      store.shelve(inClass, literal % prescriptionCount);
      for (const { [member]: images } of symmetries) {
        const image = firstClass + images.classes[inClass - firstClass];
        orbits.add(image * prescriptionCount + images.prescriptions[literal % prescriptionCount]);
      }
    }
    this.effort.spend(10 * orbits.size * symmetries.length);
  }

  /**
   * Of the clauses from number `first` on, the latest that are in play and have at most so many literals together. Units
   * count apart, so that others cannot crowd out what probing has found.
   */
  since(first: number, mostLiterals = MOST_NEWS): PlainClauses {
    const room = { units: mostLiterals, others: mostLiterals };
    const latest: Clause[] = [];
    for (let i = this.clauses.length - 1; i >= first; i--) {
      const clause = this.clauses[i];
      const kind = this.isUnit(clause) ? 'units' : 'others';
      if (clause.length > room[kind] || this.store.isShelved(this.offsets[i])) continue;
      room[kind] -= clause.length;
      latest.push(clause);
    }
    const clauses = new RowsBuilder();
    for (const clause of latest.toReversed()) {
      for (const literal of clause) clauses.entries.push(literal);
      clauses.endRow();
    }
    return { clauses: clauses.build(), retired: [...this.retired], unavoidable: this.unavoidable };
  }

  /** Takes in what another has learnt about the same game, as far as that is new. */
  adopt({ clauses, retired, unavoidable }: PlainClauses): void {
    this.retire(retired);
    if (unavoidable !== undefined && this.unavoidable === undefined && this.oracle instanceof SafetyOracle)
      this.oracle.require((this.unavoidable = unavoidable));
    const known = (this.known ??= new Sequences(this.effort.budget));
    const isNew = (clause: Iterable<number>): boolean => {
      for (const literal of clause) known.values.push(literal);
      return known.count === known.end();
    };
    for (const clause of this.clauses.slice(this.knownCount)) isNew(clause);
    for (let i = 0; i < rowCount(clauses); i++) if (isNew(row(clauses, i))) this.add([...row(clauses, i)]);
    this.knownCount = this.clauses.length;
  }

  /** Shelves clauses if they have come to cost the search more than they save, and says whether it did. */
  tidy(): boolean {
    const most = Math.max(MOST_LOAD, LOAD_BY_COST * this.oracle.cost);
    if (this.store.load <= most) return false;
    this.store.shrinkTo(0.7 * most);
    return true;
  }

  /** Looks for classes that only some prescriptions can win in, for as long as its share of the work allows. */
  probe(): void {
    const { effort, classes, oracle } = this;
    if (!this.probes) return;
    if (oracle instanceof SafetyOracle && this.probed === classes.length) this.studyHub(oracle);
    while (2 * this.probing < effort.spent + FREE_PROBING) {
      if (this.probed === classes.length) {
        if (!this.tightened || classes.length === 0) return;
        this.probed = 0;
        this.tightened = false;
      }
      const before = effort.spent;
      const clause = oracle.probe(classes[this.probed++]);
      this.probing += (effort.spent - before) * Math.min(8, 1 + Math.floor(this.fruitless / PROBING_PATIENCE));
      this.fruitless = clause ? 0 : this.fruitless + 1;
      if (!clause) continue;
      this.add(clause);
      if (clause.length === 0) {
        this.probing = Infinity;
        return;
      }
    }
  }

  /** Spends up to three quarters of all work on proving that no winning strategy stays away from the hub. */
  private studyHub(oracle: SafetyOracle): void {
    const { game, effort } = this;
    if (this.hub === undefined && effort.spent - this.probing > 20 * oracle.cost) {
      const dead = oracle.deadMoves();
      const node = findHub(game, dead, effort);
      this.hub = node === undefined ? null : { node, detours: new DetourSearch(game, dead, node, effort), work: 0 };
    }
    if (!this.hub) return;
    const before = effort.spent;
    const isAvoidable = this.hub.detours.run(before * 0.75 - this.hub.work);
    this.hub.work += effort.spent - before;
    if (isAvoidable === false) {
      oracle.require((this.unavoidable = this.hub.node));
      this.tightened = true;
    }
    if (isAvoidable !== undefined) this.hub = null;
  }
}
