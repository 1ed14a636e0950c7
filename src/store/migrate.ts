import { InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { jobDays } from './migrations/001-job-days.js';
import { runsAndCheckpoints } from './migrations/001-runs-and-checkpoints.js';
import { sealsAndAcceptances } from './migrations/001-seals.js';
import { failedDaysWithoutCells, owedAlerts } from './migrations/002-alerts.js';
import { decisions } from './migrations/002-decisions.js';
import { indexes } from './migrations/002-indexes.js';
import { pulls } from './migrations/002-pulls.js';
import { runCutoffs } from './migrations/002-runs.js';
import { sharedRows } from './migrations/002-shared-rows.js';
import { personalTokens } from './migrations/002-tokens.js';
import type { Database } from './sqlite.js';

const FORMAT_1 = [runsAndCheckpoints, sealsAndAcceptances, jobDays];
const FORMAT_2 = [
  runCutoffs,
  decisions,
  sharedRows,
  indexes,
  owedAlerts,
  failedDaysWithoutCells,
  pulls,
  personalTokens,
];

/** A store's format version is the number of these that it has had. Never edit one that is released. */
export const MIGRATIONS: readonly string[] = [FORMAT_1.join(''), FORMAT_2.join('')];

/** Brings the store up to date, whole or not at all. */
export function migrate(database: Database, migrations: readonly string[] = MIGRATIONS): void {
  const storedVersion = (): number => {
    const version = database.pragma('user_version', { simple: true }) as number;
    if (version <= migrations.length) return version;
    throw new InputError({
      code: 'newer_store',
      at: { file: database.name },
      problem: `a newer daybook wrote this store (format ${version}; this one reads up to ${migrations.length})`,
      remedy: words`Upgrade daybook, or choose another folder with ${option('home')}. Nothing was changed.`,
    });
  };
  if (storedVersion() === migrations.length) return;

  const upgrade = database.transaction(() => {
    // Read again under the write lock: another command may have just done this.
    for (const migration of migrations.slice(storedVersion())) database.exec(migration);
    database.pragma(`user_version = ${migrations.length}`);
  });
  upgrade.immediate();
}
