import type { Home } from '../../store/home.js';
import type { History } from './chain.js';
import { type Damage, RESTORE } from './damage.js';

/** The chain covers each close's record. This checks what the record names: its postings and its run. */
export async function* closeDamage(
  home: Home,
  { decisions, opened }: History,
  signal?: AbortSignal,
): AsyncGenerator<Damage> {
  // A close that does not match its seal is reported as a decision, and cannot be listed.
  if (decisions.some(({ kind, isIntact }) => kind === 'close' && !isIntact)) return;
  for (const { position, subject: month, details, run } of home.decisions.list({ kind: 'close' })) {
    signal?.throwIfAborted();
    if (opened && !opened.closes.includes(position)) continue;
    if (!opened && !home.runs.exists(run)) {
      yield {
        kind: 'run',
        subject: run,
        problem: `run ${run} is gone, and the close of ${month} rests on it`,
        remedy: RESTORE,
      };
    }
    if (await home.parts.recheck(details.postings)) continue;
    yield {
      kind: 'close',
      subject: details.postings,
      problem: `the postings of the close of ${month} are damaged`,
      remedy: 'Run "daybook verify --repair", which restores them if the cache has a copy. Otherwise restore a backup.',
    };
  }
}
