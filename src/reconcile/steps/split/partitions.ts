import { copyFile } from 'node:fs/promises';
import { type Relation, sql } from '../../../core/sql.js';
import { runStep, type StepContext } from '../../../steps/step.js';
import { withTemporaryRun } from '../../../steps/temporary-run.js';
import { byFeedTogether, FEEDS } from '../../rules/deliveries.js';
import { ofSource, summedTotals } from '../../rules/partitions.js';
import { versionOf } from '../../rules/versions.js';
import type { ReconcileSettings } from '../../settings.js';
import { DELIVERY_COLUMNS, deliveryCount, isExport, parsedFiles } from '../../stored/deliveries.js';
import { type Layer, layerOf } from '../../stored/layers.js';
import { linkingOf } from '../../stored/matches.js';
import type { Scope } from '../../stored/scope.js';
import { aggregate, saveLayer } from '../aggregate.js';
import { classify } from '../classify.js';
import { findScope } from '../scope.js';
import { stage } from '../stage.js';
import { contentsOf, describe, type Partition, routedDeliveriesIn, sentTo } from './shuffle.js';

type Context = StepContext<ReconcileSettings>;

// A partition costs nine activities, which must fit in Temporal's 51,200 events of history. Past this, partitions grow.
export const MAX_PARTITIONS = 256;

/**
 * Only a whole history of plain feeds is split. A daily run has little to compute, and an export's records and matched
 * payments name each other in more ways than the shuffle follows. A partition knows nothing of people's choices.
 */
export async function countPartitions(
  { home, run }: Context,
  input: { scope: number; partitionDeliveries: number },
): Promise<number> {
  const { facts }: Scope = home.checkpoints.get(input.scope);
  const files = parsedFiles(home, run.id);
  if (run.request.settings.choices) return 1;
  if (facts.base || files.some(isExport) || linkingOf(home, run.id).length > 0) return 1;
  return Math.min(Math.ceil(deliveryCount(files) / input.partitionDeliveries), MAX_PARTITIONS);
}

/** A partition is an ordinary reconciliation, with its own self-checks. Its findings and totals are all that is kept. */
export async function reconcilePartition(context: Context, partition: Partition): Promise<void> {
  const { request } = context.run;
  const reads = sentTo(context, 'order', partition);
  const step = {
    name: 'partition',
    position: partition.index,
    item: describe(partition),
    version: versionOf('aggregate'),
    dependsOn: { sent: contentsOf(reads), cutoff: request.settings.cutoff },
    reads,
  };
  await runStep(context, step, async ({ session, adopt }) => {
    const routed = await routedDeliveriesIn(context, reads);
    await withTemporaryRun(context, request, async (part) => {
      const { tables } = await reconcileAlone(part, routed);
      for (const [table, { sha256, rows }] of Object.entries(tables)) {
        const copy = session.scratchFile('parquet');
        await copyFile(part.home.parts.pathOf(sha256), copy);
        adopt(table, copy, rows);
      }
    });
    return {};
  });
}

async function reconcileAlone(part: Context, routed: Relation): Promise<Layer> {
  await runStep(part, { name: 'parse', version: versionOf('parse'), dependsOn: null }, async ({ save }) => {
    for (const feed of FEEDS) await save(feed, sql`SELECT ${DELIVERY_COLUMNS} FROM ${ofSource(routed, feed)}`);
    return {};
  });
  const scope = await findScope(part);
  const feeds = await byFeedTogether((feed) => stage(part, { scope, feed }));
  await aggregate(part, await classify(part, { scope, feeds }));
  return layerOf(part.home, part.run.id);
}

/** Joins the partitions into the layer that one machine would have made, and holds it against the parsed files. */
export async function mergePartitions(context: Context, input: { scope: number; partitions: number }): Promise<void> {
  const { home, run } = context;
  const parts = home.steps.checkpoints(run.id, 'partition', { from: 0, to: input.partitions });
  const findings = Object.keys(parts[0]?.tables ?? {}).filter((table) => table !== 'totals');
  await saveLayer(context, input.scope, async ({ save }) => {
    for (const table of findings) await save(table, await home.checkpoints.read(parts, table));
    return save('totals', summedTotals(await home.checkpoints.read(parts, 'totals')));
  });
}
