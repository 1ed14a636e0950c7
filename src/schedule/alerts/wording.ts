// What each alert says.

import type { NamedJob } from '../config/load.js';
import type { DayReport } from '../days.js';

export type AlertKind = NamedJob['notify'][number];

export interface Wording {
  kind: AlertKind;
  text: string;
}

/** Leaves room for the rest of a message within Discord's 2,000 characters. */
const MAX_DETAIL_CHARACTERS = 1300;

function shortened(detail: string): string {
  if (detail.length <= MAX_DETAIL_CHARACTERS) return detail;
  return `${detail.slice(0, MAX_DETAIL_CHARACTERS).toWellFormed()}…\n"daybook jobs --json" has the rest.`;
}

/** Nothing, if the day went well or somebody cancelled it. */
export function troubleAlerts({ job, day, status, problem }: DayReport): Wording[] {
  const detail = shortened(problem ?? '');
  const again = `daybook run ${job} --cutoff ${day}`;
  switch (status) {
    case 'failed':
      return [{ kind: 'failed', text: `${job} failed for ${day}.\n${detail}\nOnce it is put right: ${again}` }];
    case 'missed':
      return [{ kind: 'feed', text: `${job} did not run for ${day}.\n${detail}\nOnce it is there: ${again}` }];
    case 'silent': {
      const text = `${job} ran for ${day}, but its result may be incomplete.\n${detail}\nOnce it is back: ${again}`;
      return [{ kind: 'feed', text }];
    }
    default:
      return [];
  }
}

export const unreadableRunAlert = ({ job, day, run }: DayReport): Wording => ({
  kind: 'breaks',
  text:
    `${job} may have new breaks for ${day}, but run ${run} was pruned or damaged before they were counted.\n` +
    `To list what is open: daybook breaks --job ${job}`,
});

/** Stands for many alerts of one kind, which are about these days. */
export function digestText(job: string, kind: AlertKind, days: readonly string[]): string {
  const inOrder = days.toSorted();
  const list = kind === 'breaks' ? `what is open: daybook breaks --job ${job}` : 'the days: daybook jobs --json';
  return `${job} had ${days.length} earlier "${kind}" alerts, for ${inOrder[0]} to ${inOrder.at(-1)}.\nTo list ${list}`;
}
