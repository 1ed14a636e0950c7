import type { Explanation } from '../../../audit/explain.js';
import { cutoffInZone } from '../../../core/time.js';
import { jobOf } from '../../../jobs/index.js';
import { printable, style } from '../../text.js';

export async function describeExplanation(explanation: Explanation): Promise<string[]> {
  const { id, run, cutoff, timezone, offset } = explanation;
  const zone = offset ?? timezone;
  const asOf = cutoff ? `, as of ${cutoffInZone(cutoff, zone)}` : '';
  const audit = await jobOf(explanation).audit();
  return [style('bold', printable(`${id} in run ${run}${asOf}`)), ...audit.describeStory(explanation, id, zone)];
}
