import { type Relation, relationOf, sql, unionAll } from '../../core/sql.js';
import { together } from '../../core/together.js';
import { relationOfMany } from '../../duckdb/rows.js';
import { type RevisingWork, revising } from '../../steps/revised-tables.js';
import { runStep, type StepContext } from '../../steps/step.js';
import { BANK_ORDER } from '../bank/rules/places.js';
import { bankTotals } from '../bank/rules/summary.js';
import { byFeed, eligible } from '../rules/deliveries.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { entriesOf, settlementOf } from '../settlement/stored.js';
import { allDeliveries, parsedFiles } from '../stored/deliveries.js';
import { gatherPapers } from './papers.js';
import { matchPayments } from './rules/match.js';
import { type Link, NO_DECISIONS, sourceOf } from './rules/model.js';
import {
  bankWithTransfers,
  derivedCaptures,
  disputesWithOrders,
  LINK_ROW,
  linkRow,
  matchRows,
  refundsByTransfer,
  refundsOfSplits,
  suggestionRows,
} from './rules/tables.js';
import { EARLIER, type MatchFacts } from './stored.js';

type Context = StepContext<ReconcileSettings>;

/**
 * Links the payments that name no known order. Which order a payment is for can depend on any other, so this reads the
 * whole history. It comes after `settle`, since a credit is a customer's only if it is no payout. A run of daybook's own
 * layouts has no such step, unless a person has linked one of its captures.
 */
export async function match(context: Context): Promise<void> {
  const { home, run } = context;
  const { cutoff, timezone, choices, matchDecisions = NO_DECISIONS } = run.request.settings;
  const settlement = settlementOf(home, run.id);
  if (!settlement && matchDecisions.links.length === 0) return;

  const files = parsedFiles(home, run.id).map(({ key }) => key);
  const dependsOn = { files: files.sort(), settlement: settlement?.key, cutoff, timezone, matchDecisions, choices };
  const step = { name: 'match', version: versionOf('match'), dependsOn, compress: true };
  await runStep(context, step, async (work): Promise<MatchFacts> => {
    const gathered = await gatherPapers(context, work.session);
    if (!gathered) return { matches: {} };
    const { links, suggestions, forEarlierOrders } = matchPayments(gathered.papers);
    if (suggestions.length > 0) await work.save('suggestions', suggestionRows(suggestions));
    if (forEarlierOrders.length > 0) {
      const rows = forEarlierOrders.map((payment) => ({ source: sourceOf(payment), subject: payment.id }));
      await work.save('for_earlier_orders', relationOf(EARLIER, rows));
    }
    if (links.length === 0) return { matches: {} };
    return saveLinks(context, await revising(context, step, work), links, gathered.payments);
  });
}

async function saveLinks(context: Context, work: RevisingWork, links: Link[], payments: Relation): Promise<MatchFacts> {
  const counts: MatchFacts['matches'] = {};
  for (const { method } of links) counts[method] = (counts[method] ?? 0) + 1;
  const linked = await relationOfMany(work.session, LINK_ROW, links.map(linkRow));
  const matches = await work.saveRevised('matches', matchRows(linked, payments), 'payment_id');
  const [bank] = await together([
    saveBank(context, work, links, matches),
    saveDeliveries(context, work, links, { matches, payments }),
    saveDisputes(context, work, matches),
  ]);
  return { matches: counts, ...(bank && { bank }) };
}

/** Saves the bank's lines anew if some are customers' transfers, and gives their totals. */
async function saveBank(
  { home, run }: Context,
  { session, saveRevised }: RevisingWork,
  links: Link[],
  matches: Relation,
): Promise<MatchFacts['bank']> {
  const settlement = settlementOf(home, run.id);
  if (!settlement || !links.some(({ payment }) => sourceOf(payment) === 'bank')) return undefined;
  const placed = bankWithTransfers(await home.checkpoints.read(settlement, 'bank'), matches);
  const bank = await saveRevised('bank', sql`FROM ${placed} ORDER BY ${BANK_ORDER}`, 'line_id');
  return session.all(bankTotals(bank));
}

async function saveDisputes({ home, run }: Context, { save }: RevisingWork, matches: Relation): Promise<void> {
  const settlement = settlementOf(home, run.id);
  if (!settlement?.tables.disputes?.rows) return;
  const captures = await entriesOf(home, parsedFiles(home, run.id), ['capture']);
  const disputes = disputesWithOrders(await home.checkpoints.read(settlement, 'disputes'), matches, captures);
  await save('disputes', sql`FROM ${disputes} ORDER BY ALL NULLS FIRST`);
}

/** Saves the captures and refunds that the links make, and that no file delivers. */
async function saveDeliveries(
  { home, run }: Context,
  { session, saveRevised }: RevisingWork,
  links: Link[],
  { matches, payments }: Record<'matches' | 'payments', Relation>,
): Promise<void> {
  const [cutoff, timezone] = [BigInt(run.request.settings.cutoff), run.request.settings.timezone];
  const hasSplits = links.some(({ payment, amount }) => amount !== payment.amount);
  const refunds = links.some(({ amount }) => amount < 0n)
    ? [refundsByTransfer(matches, payments, cutoff, timezone)]
    : [];
  if (hasSplits || links.some(({ payment, amount }) => amount > 0n && sourceOf(payment) === 'bank')) {
    const captures = await saveRevised('capture', derivedCaptures(matches, payments), 'record_id');
    if (hasSplits) {
      const all = await allDeliveries(home, parsedFiles(home, run.id));
      const timely = byFeed((feed) => eligible(all[feed], cutoff));
      refunds.push(refundsOfSplits(captures, timely));
    }
  }
  if (refunds.length === 0) return;
  const rows = await session.materialize(sql`FROM ${unionAll(refunds)} ORDER BY record_id`);
  if (await session.hasRows(rows)) await saveRevised('refund', rows, 'record_id');
}
