import { type Feed, readFeed } from '../../formats/read/feed.js';
import { validated } from '../../rules/reconcile/deliveries.js';
import { RECONCILE_RULES, type ReconcileSettings } from '../../rules/reconcile/settings.js';
import type { ManifestFile } from '../../store/manifests.js';
import type { Batch } from '../batches.js';
import { eachItem } from '../each-item.js';
import { runStep, type StepContext } from '../step.js';

/** Reads and validates each file on its own. Nothing here depends on the cutoff, so a file is parsed once for good. */
export function parseFiles(context: StepContext<ReconcileSettings>, batch: Batch): Promise<void> {
  return eachItem(context.home.manifests.files(context.run.id, batch), (file) => parseFile(context, file));
}

async function parseFile(context: StepContext<ReconcileSettings>, file: ManifestFile): Promise<void> {
  const { reading: options, mappings } = context.run.request.settings;
  const feed = file.role as Feed;
  const mapping = mappings[feed];
  const step = {
    name: 'parse',
    position: file.position,
    item: file.name,
    version: RECONCILE_RULES,
    dependsOn: { content: file.sha256, feed, options, mapping },
  };
  await runStep(context, step, async ({ session, save }) => {
    const evidence = { path: await context.home.evidence.open(file), name: file.name };
    return readFeed({ session, file: evidence, feed, options, mapping }, (rows) => save(feed, validated(rows, feed)));
  });
}
