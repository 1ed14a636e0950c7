// Turns what became of a day into alerts that are owed.

import { throwIfSystemError } from '../../core/system-errors.js';
import { jobOf, silencesOf } from '../../jobs/index.js';
import type { Home } from '../../store/home.js';
import { dayAt, instantText } from '../calendar.js';
import type { DayReport } from '../days.js';
import { hasResult, JobDays } from '../days.js';
import { OwedAlerts } from './owed.js';
import { troubleAlerts, unreadableRunAlert, type Wording } from './wording.js';

interface UnannouncedRun {
  run: string;
  cutoff: number;
}

/** For a day that failed or was missed. Call it in the transaction that gives the day up. */
export function announceIfNoResult(home: Home, day: DayReport): void {
  if (!hasResult(day)) new OwedAlerts(home, day.job).add(day, troubleAlerts(day));
}

/** For the job's runs that have completed since the last call, in any process. */
export function announceRuns(home: Home, job: string): void {
  const { store } = home;
  const owed = new OwedAlerts(home, job);
  const query = 'SELECT run, cutoff / 1000 AS cutoff FROM unannounced_runs WHERE job = ? ORDER BY rowid';
  for (const unannounced of store.all<UnannouncedRun>(query, job)) {
    const settings = owed.settings();
    if (!settings) return;
    store.transaction(() => {
      // Another process may have just done this.
      if (store.run('DELETE FROM unannounced_runs WHERE run = ?', unannounced.run) === 0) return;
      const { day, wordings } = alertsOfRun(home, job, settings.timezone, unannounced);
      owed.add(day, wordings);
    });
  }
}

function alertsOfRun(
  home: Home,
  job: string,
  timezone: string,
  { run, cutoff }: UnannouncedRun,
): { day: DayReport; wordings: Wording[] } {
  const about = { job, day: dayAt(cutoff, timezone), cutoff: instantText(cutoff), run };
  try {
    const recorded = new JobDays(home, job).get(cutoff);
    const isRecorded = recorded?.run === run && hasResult(recorded);
    const problem = isRecorded ? recorded.problem : silencesOf(home, run).join('\n') || null;
    const day: DayReport = { ...about, status: problem ? 'silent' : 'completed', problem };
    // It only took in somebody's decisions, and the run that it repeats has told all the rest.
    if (home.runs.get(run).request.repeats) return { day, wordings: [] };
    const text = jobOf(home.runs.get(run)).breakAlert?.(home, about);
    const breaks: Wording[] = text === undefined ? [] : [{ kind: 'breaks', text }];
    return { day, wordings: [...troubleAlerts(day), ...breaks] };
  } catch (error) {
    // A run that cannot be read must not hold up the alerts of the runs after it.
    throwIfSystemError(error);
    const day: DayReport = { ...about, status: 'completed', problem: null };
    return { day, wordings: [unreadableRunAlert(day)] };
  }
}
