import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { listBreaks, reconcile } from '../../dist/index.js';
import { tableBytes } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { orders } from './support.js';

/** One run of a history, and the files that were written before it. A file without content is removed. */
export interface Day {
  edits: { name: string; content: string | null }[];
  cutoff: string;
}

const HISTORIES = Number(process.env.HISTORIES ?? 3);
export const HISTORIES_TIMEOUT = HISTORIES * 200_000;

// Enough quiet history that building on the last run is worth it.
const QUIET = { 'in/old': orders(...Array.from({ length: 300 }, (_, number) => `old${number} 5`)) };

async function reconciled(cwd: string, cutoff: string, name: 'daily' | 'full') {
  const home = join(cwd, name);
  const out = `${name}-out`;
  const run = await reconcile({ cwd, input: 'in', engine: 'direct', cutoff, home, out, full: name === 'full' });
  const { breaks } = await listBreaks({ home, run: run.id, estimate: false, sort: 'id' });
  return { steps: run.steps, result: { tables: tableBytes(join(cwd, out)), summary: run.summary, breaks } };
}

/** Holds each day's incremental run against a full one. Gives the kinds of break that the histories had. */
export async function checkHistories(histories: fc.Arbitrary<Day[]>) {
  const runs = { all: 0, incremental: 0 };
  const kinds = new Set<string>();
  await fc.assert(
    fc.asyncProperty(histories, async (days) => {
      const cwd = scratchFolder(QUIET);
      for (const { edits, cutoff } of days) {
        for (const { name, content } of edits) {
          if (content) writeFiles(cwd, { [`in/${name}`]: content });
          else rmSync(join(cwd, 'in', name), { force: true });
        }
        const daily = await reconciled(cwd, cutoff, 'daily');
        expect(daily.result).toEqual((await reconciled(cwd, cutoff, 'full')).result);
        for (const { kind } of daily.result.breaks) kinds.add(kind);
        runs.all++;
        // A full run's scope holds no rows.
        if (daily.steps.some(({ name, rows, reused }) => name === 'scope' && rows > 0 && !reused)) runs.incremental++;
      }
    }),
    { seed: Number(process.env.SEED ?? 6), numRuns: HISTORIES, endOnFailure: true },
  );
  expect(runs.incremental).toBeGreaterThan(runs.all / 3);
  return [...kinds];
}
