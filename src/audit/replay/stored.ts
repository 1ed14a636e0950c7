import { invariant } from '../../core/errors.js';
import type { Session } from '../../duckdb/session.js';
import { compareTables, type NamedRows, type TableDifference, unchanged } from '../../files/compare.js';
import { jobOf, replayableOutputOf } from '../../jobs/index.js';
import { readableRun } from '../../runs/readable-run.js';
import type { Home } from '../../store/home.js';
import { placeSeal } from './given-seal.js';
import type { Narrowing } from './newer-rules.js';
import type { Original, ReplayOptions, Results } from './replay.js';

export async function storedOriginal(
  home: Home,
  reference: string,
  limit: number,
  options: ReplayOptions,
): Promise<Original> {
  const run = await readableRun(home, reference, options);
  const entry = home.seals.find('run', run.id);
  invariant(entry, 'a readable run is sealed');
  const stored = { home, run, output: await replayableOutputOf(home, run) };
  return {
    basis: home.runSeals.basis(run.id),
    seal: entry.seal,
    rebuilt: home.seals.find('rebuild', run.id) !== undefined,
    alterations: [],
    evidenceFolder: home.evidence.folder,
    placeSeal: async (seal) => placeSeal(seal, entry, home.seals.all()),
    compare: (session, replayed, narrowing) => compareResults(session, { stored, replayed, narrowing }, limit),
  };
}

async function compareResults(
  session: Session,
  { stored, replayed, narrowing }: { stored: Results; replayed: Results; narrowing: Narrowing },
  limit: number,
): Promise<TableDifference[]> {
  const before: readonly NamedRows[] = stored.output.tables;
  const after: NamedRows[] = [];
  for (const table of replayed.output.tables) {
    const narrowed = await narrowing.toStored(
      session,
      table,
      before.find(({ name }) => name === table.name),
    );
    if (narrowed) after.push(narrowed);
  }
  const { derivedTable } = await jobOf(stored.run).audit();
  const [derived, derivedAgain] = [before, after].map((tables) =>
    tables.find(({ name }) => name === derivedTable?.name),
  );
  const isSame =
    derived && derived.count === derivedAgain?.count && (await derivedTable?.isSame(session, stored, replayed));
  if (!isSame) return compareTables(session, before, after, limit);

  const others = (tables: typeof before): typeof before => tables.filter(({ name }) => name !== derived.name);
  const differences = await compareTables(session, others(before), others(after), limit);
  return differences.toSpliced(before.indexOf(derived), 0, unchanged(derived.name, derived.count));
}
