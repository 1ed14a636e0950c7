import type { JSX } from 'preact';
import { plural } from '../../core/words.js';
import type { BreakList } from '../../library/breaks/list.js';

interface VerdictProps extends Pick<BreakList, 'tally' | 'nothingReconciled'> {
  /** Where the open breaks are, if that is another page. */
  href?: string;
}

/** It is green only if orders were reconciled, and no break is open or can still come back. */
export function Verdict({ tally, nothingReconciled, href }: VerdictProps): JSX.Element {
  const open = `${plural(tally.open, 'open break')} to review`;
  const toReview = href ? <a href={href}>{open}</a> : open;
  if (nothingReconciled) {
    return (
      <p class="verdict warn">
        {nothingReconciled} {tally.open > 0 && toReview}
      </p>
    );
  }
  if (tally.open > 0) return <p class="verdict warn">{toReview}</p>;
  if (tally.decided > 0)
    return <p class="verdict busy">Every break is decided, and the next run will show what is left</p>;
  return <p class="verdict good">No open breaks</p>;
}
