/**
 * A minimal subset of `items` for which `holds` is true, by doubling and then halving (QuickXplain). It must be true
 * of all of them, false of none, and stay true as items are added.
 */
export function minimalSubset(items: readonly number[], holds: (subset: readonly number[]) => boolean): number[] {
  const within = (given: readonly number[], rest: readonly number[]): number[] => {
    if (rest.length <= 1) return [...rest];
    const [front, back] = [rest.slice(0, rest.length >> 1), rest.slice(rest.length >> 1)];
    const ofBack = holds([...given, ...front]) ? [] : within([...given, ...front], back);
    const ofFront = ofBack.length > 0 && holds([...given, ...ofBack]) ? [] : within([...given, ...ofBack], front);
    return [...ofFront, ...ofBack];
  };
  // One item is usually enough, and halving would ask about many subsets on the way to it.
  let count = 1;
  while (count < items.length && !holds(items.slice(0, count))) count *= 2;
  return within([], items.slice(0, count));
}
