import { InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import type { Database } from './sqlite.js';

/** What a home that was opened from a bundle knows about its origin. */
export interface Opened {
  /** The bundle's file name. */
  bundle: string;
  /** The first entry of the chain that it has. A bundle of daybook 0.1.0 starts at its run's. */
  firstEntry: number;
  /** The decisions that it has. The chain also has entries for those of other jobs. */
  decisions: number[];
  /** The closes whose postings it has. */
  closes: number[];
  /**
   * The hashes of each run's record and results, as they were computed here. Those in the chain cover the paths, times
   * and checkpoints of the home that made the bundle.
   */
  runs: Record<string, { record: string; results: string }>;
}

// Whatever changes the books adds a run, or an entry to the chain. The other two are how a schedule begins.
const CHANGES = {
  run: 'INSERT ON main.runs WHEN new.rebuilds IS NULL',
  seal: 'INSERT ON main.seals',
  day: 'INSERT ON main.job_days',
  schedule: 'INSERT ON main.job_schedules',
};

export const readOnlyHome = ({ bundle }: Opened): InputError =>
  new InputError({
    code: 'read_only_home',
    problem: `this home was opened from the bundle ${bundle}, and cannot be changed`,
    remedy: words`Ask the bundle's sender to make the change and send a new one. For work of your own, name another folder with ${option('home')}.`,
  });

export const closeNotHeld = ({ bundle }: Opened, month: string): InputError =>
  new InputError({
    code: 'not_in_bundle',
    problem: `the bundle ${bundle} does not hold the close of ${month}`,
    remedy: `Ask its sender for that month's own, which "daybook bundle ${month}" writes.`,
  });

/** Only an opened home has this table. */
export function recordOpened(database: Database, opened: Opened): void {
  database.exec('CREATE TABLE opened (origin TEXT NOT NULL) STRICT');
  database.prepare('INSERT INTO opened VALUES (?)').run(JSON.stringify(opened));
}

/** Nothing for an ordinary home. For an opened one, it also has this connection refuse every change to the books. */
export function guardIfOpened(database: Database): Opened | undefined {
  if (!database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'opened'").get()) return undefined;
  const opened: Opened = JSON.parse(String(database.prepare('SELECT origin FROM opened').pluck().get()));
  database.function('refuse_change', () => {
    throw readOnlyHome(opened);
  });
  for (const [name, change] of Object.entries(CHANGES)) {
    database.exec(`CREATE TEMP TRIGGER refuse_${name} BEFORE ${change} BEGIN SELECT refuse_change(); END`);
  }
  return opened;
}
