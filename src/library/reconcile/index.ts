import { resolve } from 'node:path';
import { badOption } from '../../core/errors.js';
import { parseCutoff } from '../../core/time.js';
import type { Mapping } from '../../files/mapping/mapping.js';
import { type ReadOptions, readOptionsIn } from '../../files/read/options.js';
import { type PolicyOptions, policyOf } from '../../reconcile/breaks/policy.js';
import type { ReconcileSummary } from '../../reconcile/results/index.js';
import type { CaptureDelivery, OrderDelivery, ReconcileTables, RefundDelivery } from '../../reconcile/rows.js';
import { byFeed, FEEDS } from '../../reconcile/rules/deliveries.js';
import { MAX_BANK_WINDOW, type ReconcileSettings, SENDERS } from '../../reconcile/settings.js';
import { checkOptionNames, cutoffText } from '../../runs/options.js';
import { type JobOptions, type JobResult, runJob } from '../../runs/run-job.js';
import type { Source } from '../../runs/sources.js';

export interface ReconcileOptions extends JobOptions, PolicyOptions {
  /** A feed that is not given is empty. */
  orders?: Source<OrderDelivery> | undefined;
  captures?: Source<CaptureDelivery> | undefined;
  refunds?: Source<RefundDelivery> | undefined;
  /** Exports of Stripe, Adyen, PayPal and Shopify, and files in daybook's own layouts. Each is known by its header. */
  input?: Source | undefined;
  /** Bank statements, in which to look for the payouts. */
  bank?: Source | undefined;
  /** The metadata key or column that holds the order in an export. Of several, the first that is filled. */
  orderKey?: string | readonly string[] | undefined;
  /** How many business days a payout may take to reach the bank. Default: 5. */
  bankWindow?: number | undefined;
  /** Only what was posted and received strictly before this counts. A date alone means its first instant. */
  cutoff: string | Date;
  /** The IANA zone of the cutoff and of the files' times, where they state none. Default: UTC. */
  timezone?: string | undefined;
  /** Adds a notice for each feed that has gone silent, such as `{ refunds: 7 }`. `{}` judges each by its habits. */
  quietDays?: ReconcileSettings['quietDays'];
  reading?: ReadOptions | undefined;
  /** How to read a feed in a layout of your own: a mapping, or the path of one. */
  mappings?: Partial<Record<'orders' | 'captures' | 'refunds' | 'bank', string | Mapping>> | undefined;
}

export type ReconcileResult = JobResult<ReconcileTables, ReconcileSummary>;

/** Tells, as of a cutoff, which orders were paid, refunded or wrong. */
export async function reconcile(options: ReconcileOptions): Promise<ReconcileResult> {
  const sources = { ...byFeed((feed) => options[`${feed}s`]), input: options.input, bank: options.bank };
  if (Object.values(sources).every((source) => source === undefined)) {
    const remedy = 'Give at least one of --input, --orders, --captures and --refunds.';
    throw badOption('there is nothing to reconcile', remedy);
  }
  if (options.cutoff === undefined) throw badOption('--cutoff is missing', 'Give one, such as 2026-02-01.');
  const settings: ReconcileSettings = {
    cutoff: String(parseCutoff(cutoffText(options.cutoff), options.timezone)),
    timezone: options.timezone ?? 'UTC',
    reading: readOptionsIn(options.timezone, options.reading),
    mappings: await loadMappings(options),
    orderKeys: options.orderKey === undefined ? undefined : [options.orderKey].flat(),
    bankWindow: checkedWindow(options.bankWindow),
    policy: policyOf(options),
    quietDays: checkedQuietDays(options),
  };
  return runJob({ job: 'reconcile', sources, settings }, options);
}

function checkedWindow(days: number | undefined): number | undefined {
  if (days === undefined || (Number.isInteger(days) && days >= 0 && days <= MAX_BANK_WINDOW)) return days;
  const remedy = `Give a whole number of business days, from 0 to ${MAX_BANK_WINDOW}.`;
  throw badOption('--bank-window is not a usable number of days', remedy);
}

function checkedQuietDays({ quietDays }: ReconcileOptions): ReconcileSettings['quietDays'] {
  for (const [sender, days = 'any'] of Object.entries(quietDays ?? {})) {
    if (SENDERS.includes(sender) && (days === 'any' || (Number.isInteger(days) && days >= 0))) continue;
    const remedy = `Give a whole number of days, or "any", under any of ${SENDERS.join(', ')}.`;
    throw badOption(`quietDays.${sender} cannot be used`, remedy);
  }
  return quietDays;
}

async function loadMappings({ mappings = {}, cwd = '.' }: ReconcileOptions): Promise<ReconcileSettings['mappings']> {
  const given = Object.keys(mappings).map((name) => `mappings.${name}`);
  checkOptionNames(given, ['mappings.orders', 'mappings.captures', 'mappings.refunds', 'mappings.bank']);
  const loaded: ReconcileSettings['mappings'] = {};
  for (const role of [...FEEDS, 'bank'] as const) {
    const mapping = mappings[role === 'bank' ? role : (`${role}s` as const)];
    if (mapping === undefined) continue;
    const { loadMapping } = await import('../../files/mapping/load.js');
    loaded[role] = await loadMapping(typeof mapping === 'string' ? resolve(cwd, mapping) : mapping);
  }
  return loaded;
}
