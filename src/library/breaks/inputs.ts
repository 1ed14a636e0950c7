// The decisions that change a job's results, from its next run on.
import { badOption } from '../../core/errors.js';
import { checkOptions } from '../../core/options/schema.js';
import { choose, recordInVersions } from '../../reconcile/breaks/deciding/choose-version.js';
import { match } from '../../reconcile/breaks/deciding/match.js';
import type { Decider } from '../../reconcile/breaks/deciding/record-input.js';
import { reject } from '../../reconcile/breaks/deciding/reject.js';
import type { LoggedDecision } from '../../reconcile/breaks/decisions/log.js';
import { type RecordVersion, withoutHashes } from '../../reconcile/breaks/list/versions.js';
import { readingHome } from '../../runs/with-home.js';
import type { Home } from '../../store/home.js';
import { type DecisionOptions, whoDecides } from '../decider.js';
import { type BreakDecisionOptions, type BreakRunOptions, reconciliationIn } from './list.js';
import { INPUT_OPTIONS, RUN_OPTIONS } from './options.js';

export type { RecordVersion };

export interface DecideOptions extends BreakDecisionOptions, Partial<DecisionOptions> {}

async function deciderIn(home: Home, options: DecideOptions): Promise<Decider> {
  const { reason = '', signal } = checkOptions(INPUT_OPTIONS, options);
  const by = whoDecides(options);
  const run = await reconciliationIn(home, options);
  const { lastDecision = home.decisions.last(run) } = options;
  return { run, by, reason: reason.trim(), lastDecision, signal };
}

function checkOrders(orders: readonly string[], least: number): void {
  if (Array.isArray(orders) && orders.length >= least && orders.every((order) => typeof order === 'string')) return;
  throw badOption('the orders are not a list of names', "Give them as in ['#1001', '#1002'].");
}

/**
 * Records that a payment is for some orders. Each is given by its number or its id, and may have an amount after it, as
 * in `#1001=12.50`. Without amounts, each order gets what it lacks, and the last gets the rest.
 */
export function matchPayment(
  payment: string,
  orders: readonly string[],
  options: DecideOptions = {},
): Promise<LoggedDecision> {
  return readingHome(options, (home) => matchPaymentIn(home, payment, orders, options));
}

export async function matchPaymentIn(
  home: Home,
  payment: string,
  orders: readonly string[],
  options: DecideOptions,
): Promise<LoggedDecision> {
  checkOrders(orders, 1);
  return match(home, await deciderIn(home, options), payment, orders);
}

/** Records that a payment is not for some orders that daybook has linked or suggested. An empty list means all of them. */
export function rejectMatch(
  payment: string,
  orders: readonly string[] = [],
  options: DecideOptions = {},
): Promise<LoggedDecision> {
  return readingHome(options, (home) => rejectMatchIn(home, payment, orders, options));
}

export async function rejectMatchIn(
  home: Home,
  payment: string,
  orders: readonly string[],
  options: DecideOptions,
): Promise<LoggedDecision> {
  checkOrders(orders, 0);
  return reject(home, await deciderIn(home, options), payment, orders);
}

/** Records which version of an order, a payment or a refund counts, by its number in the break or in `listVersions`. */
export function chooseVersion(record: string, version: number, options: DecideOptions = {}): Promise<LoggedDecision> {
  return readingHome(options, (home) => chooseVersionIn(home, record, version, options));
}

export async function chooseVersionIn(
  home: Home,
  record: string,
  version: number,
  options: DecideOptions,
): Promise<LoggedDecision> {
  return choose(home, await deciderIn(home, options), record, version);
}

export interface RecordVersions {
  run: string;
  /** Written like a break's id. */
  id: string;
  versions: RecordVersion[];
}

/** The versions that a run's files have of a record. It refuses a record that has only one. */
export function listVersions(record: string, options: BreakRunOptions = {}): Promise<RecordVersions> {
  return readingHome(options, async (home) => {
    const run = await reconciliationIn(home, checkOptions(RUN_OPTIONS, options));
    const { id, versions } = await recordInVersions(home, run, record, options.signal);
    return { run: run.id, id, versions: versions.map(withoutHashes) };
  });
}
