import { type Relation, sql } from '../../core/sql.js';
import { formatInstant } from '../../core/time.js';
import type { JobResults } from '../../steps/job.js';
import type { Home } from '../../store/home.js';
import { describeLoss } from '../breaks/missing.js';
import { nothingReconciledIn } from '../breaks/nothing-reconciled.js';
import { type BreakSummary, breakSummary, restatementOf, storedBreaks } from '../breaks/stored.js';
import { type MatchFacts, matchFactsOf, matchTable } from '../matching/stored.js';
import { ledger, ledgerSlices, sortedLedger } from '../rules/books.js';
import type { Tally } from '../rules/summary.js';
import { accounting } from '../rules/totals.js';
import type { ReconcileSettings } from '../settings.js';
import { type SettlementFacts, setAsideOf, settlementOf, settlementTable } from '../settlement/stored.js';
import { booksOf, layerOf } from '../stored/layers.js';
import { readingNotices } from '../stored/notices.js';

/** The figures of the settlement are there if an export or a bank statement was given. */
export interface ReconcileSummary extends Tally, Partial<Omit<SettlementFacts, 'notices'>>, Partial<MatchFacts> {
  /** ISO 8601, in UTC. */
  cutoff: string;
  /** The zone in which the cutoff was given. */
  timezone: string;
  /** The offset of a cutoff that was given with no zone, such as `+01:00`. */
  offset?: string;
  breaks: BreakSummary;
  /** How many of the batches that differ hold sales from before the books began, and so need nobody. */
  batchesCarriedIn?: number;
  /** There are orders, and every one was left out. */
  noUsableOrders?: true;
  /** A warning, if the run has no order, so that having no breaks proves nothing. */
  nothingReconciled?: string;
}

const ROWS_WORTH_SLICING = 200_000;

const total = (counts: Record<string, number>): number => Object.values(counts).reduce((sum, rows) => sum + rows, 0);

function addCounts(one: Record<string, number>, other: Record<string, number>): Record<string, number> {
  const kinds = Object.keys({ ...one, ...other });
  return Object.fromEntries(kinds.map((kind) => [kind, (one[kind] ?? 0) + (other[kind] ?? 0)]));
}

function countsOf(home: Home, run: string): Record<string, number> {
  const { counts, setAside } = layerOf(home, run).facts;
  const settlement = settlementOf(home, run)?.facts;
  const matched = matchFactsOf(home, run);
  const matches = matched && { matches: total(matched.matches) };
  if (!settlement) return { ...counts, ...matches };
  return {
    ...counts,
    set_aside: total(setAside) + total(settlement.setAside),
    settlement: total(settlement.batches),
    ...(settlement.deposits && { deposits: total(settlement.deposits) }),
    ...(settlement.bank && { bank: settlement.bank.reduce((sum, { lines }) => sum + lines, 0) }),
    ...matches,
  };
}

export const reconcileResults: JobResults<ReconcileSettings, ReconcileSummary> = {
  outcome(home, run) {
    const { cutoff, tally, setAside, noUsableOrders } = layerOf(home, run.id).facts;
    const { notices = [], ...settlement }: Partial<SettlementFacts> = settlementOf(home, run.id)?.facts ?? {};
    const nothingReconciled = nothingReconciledIn(home, run.id);
    const { batchesCarriedIn } = storedBreaks(home, run.id).facts;
    const summary = {
      cutoff: formatInstant(BigInt(cutoff)),
      timezone: run.request.settings.timezone,
      ...(run.request.settings.offset && { offset: run.request.settings.offset }),
      ...tally,
      ...(noUsableOrders && { noUsableOrders }),
      ...(nothingReconciled && { nothingReconciled }),
      breaks: breakSummary(home, run.id),
      ...settlement,
      ...(batchesCarriedIn && { batchesCarriedIn }),
      ...matchFactsOf(home, run.id),
      ...(settlement.setAside && { setAside: addCounts(setAside, settlement.setAside) }),
    };
    const restatement = restatementOf(home, run.id);
    const changes = [...(restatement ? [restatement] : []), ...summary.breaks.losses.map(describeLoss)];
    return {
      counts: countsOf(home, run.id),
      summary,
      notices: [...changes, ...readingNotices(home, run.id), ...notices],
    };
  },

  async output(home, run) {
    const layer = layerOf(home, run.id);
    const books = await booksOf(home, layer);
    const sorted = {
      orders: sql`FROM ${books.orders} ORDER BY order_id`,
      ledger: sortedLedger(books),
      exceptions: sql`
        FROM ${books.exceptions}
        ORDER BY source, record_id, reason, parent_id, currency, amount_minor, posted_at, received_at`,
      accounting: sql`FROM ${accounting(await home.checkpoints.read(layer, 'totals'))} ORDER BY source, currency`,
      set_aside: settlementOf(home, run.id) && (await setAsideOf(home, run.id, books)),
      settlement: await settlementTable(home, run.id, 'settlement'),
      deposits: await settlementTable(home, run.id, 'deposits'),
      bank: await settlementTable(home, run.id, 'bank'),
      matches: await matchTable(home, run.id, 'matches'),
    };
    const reversed: Record<string, Relation> = {
      orders: sql`FROM ${books.orders} ORDER BY order_id DESC`,
      ledger: sql`FROM ${ledger(books)} ORDER BY source DESC, record_id DESC`,
    };
    const counts = countsOf(home, run.id);
    const tables = Object.entries(sorted).flatMap(([name, rows]) => {
      const count = counts[name] ?? 0;
      const slices = name === 'ledger' && count > ROWS_WORTH_SLICING ? ledgerSlices(books) : undefined;
      return rows ? { name, rows, count, slices, reversed: reversed[name] } : [];
    });
    return { tables, attachments: [] };
  },
};
