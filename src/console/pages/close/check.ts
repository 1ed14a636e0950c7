import { useEffect, useState } from 'preact/hooks';
import type { PeriodCheck } from '../../../close/types.js';
import { type Answer, useApi, type Wire } from '../../api.js';
import { ofPeriods } from './addresses.js';

export type Check = Wire<PeriodCheck>;

/** What a person has said for a close. */
interface Given {
  /** Each balance as it was typed, by its account. */
  opening: Record<string, string>;
  /** The books begin with this month, although the files are older. */
  first?: boolean;
  /** The downloads are complete, although they fall silent long before the month ends. */
  complete?: boolean;
}

/** The last check stays after a refusal, so that a mistyped balance can be put right. */
export interface Checking extends Answer<Check> {
  given: Given;
  give(changes: Partial<Given>): void;
}

/** Checks a month again whenever something is given or the job has a new run. What was given outlives the page. */
export function useCheck(job: string, period: string, latestRun: string): Checking {
  const storedAs = `close ${job} ${period}`;
  const [given, setGiven] = useState<Given>(() => JSON.parse(sessionStorage.getItem(storedAs) ?? '{"opening":{}}'));
  useEffect(() => sessionStorage.setItem(storedAs, JSON.stringify(given)), [given]);
  // The month must not be closed on the last check while another is being made, so each counts as a new question.
  const [round, setRound] = useState(0);
  const answer = useApi<PeriodCheck>(ofPeriods(job, period, 'check'), { body: given, version: [latestRun, round] });
  return {
    ...answer,
    given,
    give: (changes) => setGiven({ ...given, ...changes }),
    reload: () => setRound((earlier) => earlier + 1),
  };
}
