import type { ClassMember } from '../../game/class-game.js';
import type { RemainingConstraints } from './remaining.js';

/**
 * Whether a rule could go before the one that led from `before` to `after`, and no clause would be the worse for it.
 */
export function isSwappable(
  before: RemainingConstraints,
  after: RemainingConstraints,
  member: ClassMember,
  guard: number,
  prescription: number,
): boolean {
  if (prescription === after.prescription) return true;
  const { allowed, wanted, open } = before;
  const { masks, words } = member.guards;
  const prescriptions = allowed.length / open.length;
  const first = member.firstClass >>> 5;
  const fires = member.firesIn[prescription].words;
  for (let w = 0; w < words; w++) {
    const at = (first + w) * prescriptions;
    const overlap = masks[guard * words + w] & fires[w] & after.decided[first + w];
    if ((overlap & (wanted[at + after.prescription] | ~allowed[at + prescription])) !== 0) return false;
  }
  return true;
}
