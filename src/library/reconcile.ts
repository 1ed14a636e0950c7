import { resolve } from 'node:path';
import { InputError } from '../errors.js';
import type { Mapping } from '../formats/mapping/mapping.js';
import { checkReadOptions, type ReadOptions } from '../formats/read/options.js';
import { parseCutoff } from '../formats/time.js';
import type { ReconcileSummary } from '../results/reconcile/index.js';
import { byFeed, FEEDS } from '../rules/reconcile/deliveries.js';
import type { ReconcileSettings } from '../rules/reconcile/settings.js';
import type { CaptureDelivery, OrderDelivery, ReconcileTables, RefundDelivery } from './reconcile-rows.js';
import { type JobOptions, type JobResult, runJob } from './run-job.js';
import type { Source } from './sources.js';

export interface ReconcileOptions extends JobOptions {
  /** A feed that is not given is empty. */
  orders?: Source<OrderDelivery> | undefined;
  captures?: Source<CaptureDelivery> | undefined;
  refunds?: Source<RefundDelivery> | undefined;
  /** Only what was posted and received strictly before this counts. A date alone means its first instant. */
  cutoff: string | Date;
  /** The IANA zone of a cutoff that states none. Default: UTC. */
  timezone?: string | undefined;
  reading?: ReadOptions | undefined;
  /** How to read a feed in a layout of your own: a mapping, or the path of one. */
  mappings?: Partial<Record<'orders' | 'captures' | 'refunds', string | Mapping>> | undefined;
}

export type ReconcileResult = JobResult<ReconcileTables, ReconcileSummary>;

/** Tells, as of a cutoff, which orders were paid, refunded or wrong. */
export async function reconcile(options: ReconcileOptions): Promise<ReconcileResult> {
  const sources = byFeed((feed) => options[`${feed}s`]);
  if (Object.values(sources).every((source) => source === undefined)) {
    const remedy = 'Give at least one of --orders, --captures and --refunds.';
    throw new InputError({ code: 'bad_option', problem: 'there is nothing to reconcile', remedy });
  }
  const settings: ReconcileSettings = {
    cutoff: String(cutoffOf(options)),
    timezone: options.timezone ?? 'UTC',
    reading: checkReadOptions(options.reading),
    mappings: await loadMappings(options),
  };
  return runJob({ job: 'reconcile', sources, settings }, options);
}

function cutoffOf({ cutoff, timezone }: ReconcileOptions): bigint {
  return parseCutoff(String(cutoff instanceof Date ? cutoff.toJSON() : cutoff), timezone);
}

async function loadMappings({ mappings = {}, cwd = '.' }: ReconcileOptions): Promise<ReconcileSettings['mappings']> {
  const loaded: ReconcileSettings['mappings'] = {};
  for (const feed of FEEDS) {
    const mapping = mappings[`${feed}s`];
    if (mapping === undefined) continue;
    const { loadMapping } = await import('../formats/mapping/load.js');
    loaded[feed] = await loadMapping(typeof mapping === 'string' ? resolve(cwd, mapping) : mapping);
  }
  return loaded;
}
