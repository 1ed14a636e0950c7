import { runStep, type StepContext } from '../../steps/step.js';
import type { CheckFacts } from '../results.js';
import { EVENT_RULES } from '../rules/contract.js';
import { checkedTally, filesWithoutObjects } from '../rules/tally.js';
import { fatesOf, parsedPieces, rangesIn, recordsIn } from '../stored.js';

/** Proves that every record is an order or a reject, and counts them. */
export async function checkEvents(context: StepContext, quarantineId: number): Promise<void> {
  const { home, run } = context;
  const pieces = parsedPieces(home, run.id);
  const quarantine = home.checkpoints.get(quarantineId);
  const step = {
    name: 'check',
    version: EVENT_RULES,
    dependsOn: [quarantine.key, rangesIn(pieces).map((range) => range.sourceId)],
  };
  await runStep<CheckFacts>(context, step, async ({ session }) => {
    const fates = await fatesOf(home, session, pieces, quarantine);
    const bytes = home.manifests.files(run.id).reduce((sum, file) => sum + file.bytes, 0);
    const tally = await checkedTally(session, fates, { records: recordsIn(pieces), bytes });
    const strange = await session.all<{ source_id: string }>(filesWithoutObjects(fates.records));
    const advice = 'no line is a JSON object. Expected UTF-8 text, not compressed, with one whole order on each line.';
    return { tally, notices: strange.map((file) => `${file.source_id}: ${advice}`) };
  });
}
