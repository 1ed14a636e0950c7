import { isDeepStrictEqual } from 'node:util';
import { invariant } from '../../core/errors.js';
import type { Session } from '../../duckdb/session.js';
import { outputOf } from '../../jobs/index.js';
import { filesOf, findingsOf, layerOf } from '../../reconcile/stored/layers.js';
import { readableRun } from '../../runs/readable-run.js';
import type { Home } from '../../store/home.js';
import { compareTables, haveSameRows, type NamedRows, type TableDifference, unchanged } from '../compare.js';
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
  const stored = { home, run, output: await outputOf(home, run) };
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
  const ledger = before.find(({ name }) => name === 'ledger');
  const isCounted = ledger && ledger.count === after.find(({ name }) => name === 'ledger')?.count;
  if (!isCounted || !(await haveSameLedger(session, stored, replayed)))
    return compareTables(session, before, after, limit);

  const others = (tables: typeof before): typeof before => tables.filter(({ name }) => name !== ledger.name);
  const differences = await compareTables(session, others(before), others(after), limit);
  return differences.toSpliced(before.indexOf(ledger), 0, unchanged(ledger.name, ledger.count));
}

/**
 * A ledger is not stored: it is derived from the parsed files, the cutoff and two small tables. Where all of those are
 * equal so are its rows, and deriving and sorting both would add half to a replay's cost.
 */
async function haveSameLedger(session: Session, ...sides: [Results, Results]): Promise<boolean> {
  const [before, after] = await Promise.all(
    sides.map(async ({ home, run }) => {
      const layer = layerOf(home, run.id);
      const parsed = filesOf(home, layer).map((file) => JSON.stringify(file.tables));
      return { inputs: [layer.facts.cutoff, parsed.sort()], ...(await findingsOf(home, layer)) };
    }),
  );
  invariant(before && after, 'a comparison has two sides');
  return (
    isDeepStrictEqual(before.inputs, after.inputs) &&
    (await haveSameRows(session, before.repeated, after.repeated)) &&
    (await haveSameRows(session, before.exceptions, after.exceptions))
  );
}
