import type { Diff } from '../../../audit/diff.js';
import { cutoffInZone } from '../../../core/time.js';
import { jobOf } from '../../../jobs/index.js';
import type { RunListing } from '../../../runs/report.js';
import { style } from '../../text.js';
import { describeDifferingRows, describeTableCounts } from './rows.js';

const SIDES = ['Before', 'After'] as const;

const describeRun = ({ id, cutoff, timezone, offset }: RunListing): string =>
  `run ${id}${cutoff ? ` (${cutoffInZone(cutoff, offset ?? timezone)})` : ''}`;

export async function describeDiff(diff: Diff): Promise<string[]> {
  const { before, after, tables } = diff;
  const heading = style('bold', `From ${describeRun(before)} to ${describeRun(after)}`);
  const counts = describeTableCounts(tables, SIDES);
  const { changes } = await jobOf(after).audit();
  if (changes) return [heading, ...changes.describe(diff), counts];
  return [heading, counts, ...tables.map((each) => describeDifferingRows(each, SIDES))];
}
