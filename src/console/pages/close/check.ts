import { useEffect, useState } from 'preact/hooks';
import type { PeriodCheck } from '../../../close/types.js';
import { post, type Wire } from '../../api.js';
import { ofPeriods } from './addresses.js';

export type Check = Wire<PeriodCheck>;

/** What a person has said for a close. */
export interface Given {
  /** Each balance as it was typed, by its account. */
  opening: Record<string, string>;
  /** The books begin with this month, although the files are older. */
  first?: boolean;
}

export interface Checking {
  /** Until a new answer comes, the last one. It stays after a refusal, so that a mistyped balance can be put right. */
  check: Check | undefined;
  error: Error | undefined;
  isLoading: boolean;
  given: Given;
  give(changes: Partial<Given>): void;
  reload(): void;
}

/** Checks a month again whenever something is given or the job has a new run. What was given outlives the page. */
export function useCheck(job: string, period: string, latestRun: string): Checking {
  const storedAs = `close ${job} ${period}`;
  const [given, setGiven] = useState<Given>(() => JSON.parse(sessionStorage.getItem(storedAs) ?? '{"opening":{}}'));
  const [round, setRound] = useState(0);
  const [state, setState] = useState<{ asked?: string; check?: Check; error?: Error }>({});
  const asked = JSON.stringify([given, latestRun, round]);

  useEffect(() => {
    sessionStorage.setItem(storedAs, JSON.stringify(given));
    const leaving = new AbortController();
    post<PeriodCheck>(ofPeriods(job, period, 'check'), given, leaving.signal).then(
      (check) => setState({ asked, check }),
      (error) => leaving.signal.aborted || setState(({ check }) => ({ asked, check, error })),
    );
    return () => leaving.abort();
  }, [asked]);

  const isLoading = state.asked !== asked;
  return {
    ...{ check: state.check, error: isLoading ? undefined : state.error, isLoading, given },
    give: (changes) => setGiven({ ...given, ...changes }),
    reload: () => setRound((earlier) => earlier + 1),
  };
}
