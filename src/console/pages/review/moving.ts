// Going from one break of the list to another.
import type { Recorded } from '../../parts/deciding/forms.js';
import type { Row } from '../../parts/deciding/naming.js';
import { currentParams, setParams } from '../../route.js';

export const select = (id: string | undefined): void =>
  setParams({ break: id, offset: currentParams().offset }, 'replaceState');

/** The break to go on with: the next that still needs a person, or else the one before. */
export function nextAfter(current: Row, breaks: readonly Row[], { settled }: Recorded): Row | undefined {
  const index = breaks.findIndex(({ id }) => id === current.id);
  const isLeft = ({ id }: Row): boolean => !settled.includes(id);
  return breaks.slice(index + 1).find(isLeft) ?? breaks.findLast(isLeft);
}

type Move = (() => void) | undefined;

/** Past either end of the page, the list moves so that it begins with the break that lies there. */
export function movesFrom(place: number, page: readonly Row[], matching: number): { toPrevious: Move; toNext: Move } {
  const offset = Number(currentParams().offset ?? 0);
  function moveTo(other: number): Move {
    const neighbour = page[other];
    if (neighbour) return () => select(neighbour.id);
    const inList = offset + other;
    if (place < 0 || inList < 0 || inList >= matching) return undefined;
    return () => setParams({ offset: inList || null, break: null }, 'replaceState');
  }
  return { toPrevious: moveTo(place - 1), toNext: moveTo(place + 1) };
}
