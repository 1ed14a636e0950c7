import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { type Break, type BreakRow, breakReader, described, named, page } from './listing.js';
import { storedBreaks, triagedIn } from './stored.js';

/** A run's breaks, also those that have ended, that go by one of these names. They have no `outlook`. */
export async function findBreaksIn(
  home: Home,
  run: Run,
  ids: readonly string[],
  signal?: AbortSignal,
): Promise<Break[]> {
  const stored = storedBreaks(home, run.id);
  const log = home.acceptances.list({ series: run.series });
  const breaks = described(await triagedIn(home, stored, log), BigInt(stored.facts.now.cutoff), null);
  const rows = await home.tables.withSession(
    (session) => session.all<BreakRow>(page(named(breaks, ids), 'id')),
    signal,
  );
  return rows.map(breakReader(log));
}
