import { emptyRelation, type Relation, sql } from '../../../core/sql.js';
import type { Batch } from '../../../steps/batches.js';
import { runStep, type StepContext, type StepInput, type StepWork } from '../../../steps/step.js';
import { FOR_WORKERS_ONLY, withOnlyTable } from '../../../steps/transit.js';
import type { Checkpoint } from '../../../store/checkpoints.js';
import { FEEDS, type Feed } from '../../rules/deliveries.js';
import { ofSource, ROUTED_DELIVERY, routedByOwnId, routedByParent, withDestination } from '../../rules/partitions.js';
import { versionOf } from '../../rules/versions.js';
import type { ReconcileSettings } from '../../settings.js';
import { allDeliveries } from '../../stored/deliveries.js';

type Context = StepContext<ReconcileSettings>;

export interface Partition {
  /** From 0. */
  index: number;
  of: number;
}

/** A step of the shuffle has a table for each place that it sends rows to: a feed's records in one partition. */
const addressOf = (feed: Feed, partition: number): string => `${feed}s_${partition}`;

/** Sends each delivery of a batch of files to the partition of its own id. */
export async function deal(context: Context, input: { batch: Batch; partitions: number }): Promise<void> {
  const { home, run } = context;
  const { batch, partitions } = input;
  const files = home.steps.checkpoints(run.id, 'parse', batch);
  const step = {
    name: 'deal',
    position: batch.from,
    item: `files ${batch.from + 1} to ${batch.to}`,
    version: versionOf('aggregate'),
    dependsOn: { files: files.map((file) => file.key), partitions },
    reads: files.map((checkpoint, index) => ({ position: batch.from + index, checkpoint })),
    compress: true,
  };
  await runStep(context, step, async (work) => {
    const routed = routedByOwnId(await allDeliveries(home, files));
    for (const feed of FEEDS) await send(work, ofSource(routed, feed), feed, partitions);
    return FOR_WORKERS_ONLY;
  });
}

const PARENT = { refund: 'capture', capture: 'order' } as const;

/** Sends a partition's refunds on to their captures; or its captures, with their refunds, on to their orders. */
export async function regroup(context: Context, feed: keyof typeof PARENT, partition: Partition): Promise<void> {
  const { cutoff } = context.run.request.settings;
  const reads = sentTo(context, feed, partition);
  const step = {
    name: 'regroup',
    position: roundOf(feed, partition).from + partition.index,
    item: `${feed}s, ${describe(partition)}`,
    version: versionOf('aggregate'),
    dependsOn: { sent: contentsOf(reads), feed, partitions: partition.of, cutoff },
    reads,
    compress: true,
  };
  await runStep(context, step, async (work) => {
    const routed = routedByParent(await routedDeliveriesIn(context, reads), feed, BigInt(cutoff));
    await send(work, routed, PARENT[feed], partition.of);
    return FOR_WORKERS_ONLY;
  });
}

async function send({ session, save }: StepWork, routed: Relation, feed: Feed, partitions: number): Promise<void> {
  // In this order, each of the scans below skips all but its own rows.
  const sorted = await session.materialize(sql`FROM ${withDestination(routed, partitions)} ORDER BY destination`);
  const places = await session.all<{ destination: number }>(sql`SELECT DISTINCT destination FROM ${sorted} ORDER BY 1`);
  for (const { destination } of places) {
    const rows = sql`SELECT * EXCLUDE destination FROM ${sorted} WHERE destination = ${destination}`;
    await save(addressOf(feed, destination), rows);
  }
}

export const describe = ({ index, of }: Partition): string => `partition ${index + 1} of ${of}`;

/** The positions of the steps that regroup a feed. */
const roundOf = (feed: keyof typeof PARENT, { of }: Partition): Batch =>
  feed === 'refund' ? { from: 0, to: of } : { from: of, to: 2 * of };

/** What was sent to a feed's records in one partition: their own deliveries, and their children. */
export function sentTo({ home, run }: Context, feed: Feed, partition: Partition): StepInput[] {
  const address = addressOf(feed, partition.index);
  const addressed = (senders: readonly Checkpoint[], firstPosition: number): StepInput[] =>
    senders
      .flatMap((sender) => withOnlyTable(sender, address) ?? [])
      .map((checkpoint, index) => ({ position: firstPosition + index, checkpoint }));

  const own = addressed(home.steps.checkpoints(run.id, 'deal'), 0);
  if (feed === 'refund') return own;
  const round = roundOf(feed === 'order' ? 'capture' : 'refund', partition);
  return [...own, ...addressed(home.steps.checkpoints(run.id, 'regroup', round), round.from)];
}

/** What a step that reads these depends on. */
export const contentsOf = (inputs: readonly StepInput[]): unknown => inputs.map(({ checkpoint }) => checkpoint.tables);

export async function routedDeliveriesIn({ home }: Context, inputs: readonly StepInput[]): Promise<Relation> {
  const [address] = Object.keys(inputs[0]?.checkpoint.tables ?? {});
  const senders = inputs.map(({ checkpoint }) => checkpoint);
  return address === undefined ? emptyRelation(ROUTED_DELIVERY) : home.checkpoints.read(senders, address);
}
