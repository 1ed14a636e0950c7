import { InputError } from '../core/errors.js';
import { objectBatches } from '../files/write/objects.js';
import type { OutputTable } from '../files/write/output.js';
import { outputOf } from '../jobs/index.js';
import { Home } from '../store/home.js';
import { holdOffPruning } from '../store/pruning-lock.js';
import { readableRun } from './readable-run.js';
import type { HomeOptions } from './with-home.js';

export async function resultTable(home: Home, run: string, name: string): Promise<OutputTable> {
  const { tables } = await outputOf(home, await readableRun(home, run, {}));
  const names = tables.map((table) => table.name);
  return tables[names.indexOf(name)] ?? refuseTable(name, names);
}

export function refuseTable(name: string, known: readonly string[]): never {
  const remedy = `It has ${known.join(', ')}.`;
  throw new InputError({ code: 'unknown_table', problem: `the run has no table named "${name}"`, remedy });
}

/** The rows of one of a run's tables, in published order and in batches. Integers are `bigint`; times are ISO text. */
export async function* rowBatches<Row>(run: string, name: string, options: HomeOptions): AsyncGenerator<Row[]> {
  const home = await Home.open(options.home);
  const lock = await holdOffPruning(home);
  const session = home.tables.openSession();
  try {
    const { rows, names } = await resultTable(home, run, name);
    yield* objectBatches<Row>(session, rows, names);
  } finally {
    await session.close();
    lock.release();
    await home.close();
  }
}
