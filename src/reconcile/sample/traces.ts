// A trace is the story that `explain` tells, as rows. A payment's goes on to the bank line that its payout arrived in.
import { sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { JobSampling, PopulationName, Trace, TraceRow } from '../../steps/job-sampling.js';
import type { Origin } from '../../steps/origin.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { withOrderNumbers } from '../breaks/list/order-numbers.js';
import { type BankStory, lineStoriesOf } from '../explain/bank.js';
import { isAmong } from '../explain/family.js';
import { Sources } from '../explain/origins.js';
import { type PayoutStory, payoutStoryOf } from '../explain/payout.js';
import { reconciliationStoryOf } from '../explain/reconciliation.js';
import { type Outline, outlinesOf } from '../explain/together.js';
import { matchTable } from '../matching/stored.js';
import type { ReconcileSettings } from '../settings.js';
import { settlementTable } from '../settlement/stored.js';

type Context = readonly [home: Home, run: Run<ReconcileSettings>, session: Session];

/** What a story gives before its order's number and its payouts are looked up. */
interface Told extends Omit<Trace, 'order_number'> {
  order?: string | undefined;
}

const NOTHING: Told = { trace: [], truncated: false };

const placeOf = ({ file, line, sha256 }: Origin): Omit<Origin, 'text'> => ({ file, line, sha256 });

const ofRecords = ({ timeline, orders, truncated }: Outline): Told => ({
  order: orders.length === 1 ? orders[0]?.order_id : undefined,
  truncated,
  trace: timeline.map((entry) => {
    const { kind, record_id, currency, amount_minor, outcome } = entry;
    return { kind, record_id, currency, amount_minor, outcome, ...placeOf(entry) };
  }),
});

const ofPayout = ({ timeline, bank, truncated }: PayoutStory): Told => ({
  truncated,
  trace: [
    ...timeline.map((entry) => {
      const { kind, record_id, currency, outcome } = entry;
      return {
        kind,
        record_id,
        currency,
        amount_minor: entry.net_minor ?? entry.gross_minor,
        outcome,
        ...placeOf(entry),
      };
    }),
    ...bank.map((line) => {
      const { currency, amount_minor, matched } = line;
      const outcome = matched ? 'matched' : 'same_amount';
      return { kind: 'bank_line', record_id: null, currency, amount_minor, outcome, ...placeOf(line) };
    }),
  ],
});

const ofLine = ({ lines, listings }: BankStory): Told => ({
  truncated: false,
  trace: lines.flatMap(({ line_id, currency, amount_minor, status }) =>
    listings.map((place) => ({
      kind: 'bank_line',
      record_id: line_id,
      currency,
      amount_minor,
      outcome: status,
      ...placeOf(place),
    })),
  ),
});

/** A story's working tables last as long as its session, so each gets its own. */
async function oneByOne(
  [home, run, { signal }]: Context,
  ids: readonly string[],
  tell: (context: Context, id: string) => Promise<Told>,
): Promise<Told[]> {
  const told: Told[] = [];
  for (const id of ids) told.push(await home.tables.withSession((own) => tell([home, run, own], id), signal));
  return told;
}

async function tellPayout(context: Context, id: string, changes: Partial<PayoutStory> = {}): Promise<Told> {
  const story = await payoutStoryOf(...context, id);
  return story ? ofPayout({ ...story, ...changes }) : NOTHING;
}

async function tellBreak(context: Context, id: string): Promise<Told> {
  const story = await reconciliationStoryOf(context, id);
  if (story?.kind === 'record') return ofRecords(story);
  if (story?.kind === 'payout') return ofPayout(story);
  return story?.kind === 'bank' ? ofLine(story) : NOTHING;
}

const tellRecords = async ([home, run, { signal }]: Context, ids: readonly string[]): Promise<Told[]> =>
  (await outlinesOf(home, run, ids, signal)).map(ofRecords);

/** The rows of each order that one of the bank's lines paid. */
async function ordersPaidBy(context: Context, lines: readonly string[]): Promise<(Told & { line: string })[]> {
  const [home, run, session] = context;
  const matches = await matchTable(home, run.id, 'matches');
  if (!matches) return [];
  const paid = await session.all<{ payment_id: string; order_id: string }>(sql`
    SELECT payment_id, order_id FROM ${matches} WHERE source = 'bank' AND ${isAmong(sql`payment_id`, lines)} ORDER BY ALL`);
  const told = await tellRecords(
    context,
    paid.map(({ order_id }) => order_id),
  );
  return paid.map(({ payment_id }, at) => ({ ...(told[at] as Told), line: payment_id }));
}

/** Each bank line, followed by the rows of the payouts or the orders that it was matched to. */
async function tellLines(context: Context, ids: readonly string[]): Promise<Told[]> {
  const stories = await lineStoriesOf(...context, ids);
  const statusOf = (id: string): string | undefined => stories.get(id)?.lines[0]?.status;
  const orders = await ordersPaidBy(
    context,
    ids.filter((id) => statusOf(id) === 'customer_payment'),
  );
  const told: Told[] = [];
  for (const id of ids) {
    const story = stories.get(id);
    const payouts = story && statusOf(id) === 'payout' ? story.payouts : [];
    const parts = [
      story ? ofLine(story) : NOTHING,
      ...(await oneByOne(context, payouts, (own, payout) => tellPayout(own, payout, { bank: [] }))),
      ...orders.filter(({ line }) => line === id),
    ];
    told.push({ trace: parts.flatMap(({ trace }) => trace), truncated: parts.some(({ truncated }) => truncated) });
  }
  return told;
}

function tell(context: Context, of: PopulationName, ids: readonly string[]): Promise<Told[]> {
  if (of === 'breaks') return oneByOne(context, ids, tellBreak);
  if (of === 'payouts') return oneByOne(context, ids, tellPayout);
  return of === 'bank' ? tellLines(context, ids) : tellRecords(context, ids);
}

const movedMoney = ({ trace }: Told): string[] =>
  trace.flatMap(({ kind, record_id }) => (['capture', 'refund'].includes(kind) && record_id) || []);

/** By the id of a payment or a refund: the bank's line of the payout that settled it, where the files say which. */
async function bankLinesOf(context: Context, ids: readonly string[]): Promise<Map<string, TraceRow[]>> {
  const [home, run, session] = context;
  const deposits = await settlementTable(home, run.id, 'deposits');
  if (!deposits) return new Map();
  const sources = new Sources(home, run);
  const settled = await session.all<Record<'record_id' | 'payout_id' | 'credit_id', string>>(sql`
    SELECT DISTINCT record_id, payout_id, credit_id
    FROM (FROM ${await sources.entries('capture')} UNION ALL FROM ${await sources.entries('refund')}) AS entry
    JOIN ${deposits} AS deposit ON deposit.processor = entry.processor AND payout_id = batch
    WHERE ${isAmong(sql`record_id`, ids)} AND credit_id IS NOT NULL ORDER BY ALL`);

  const stories = await lineStoriesOf(...context, [...new Set(settled.map(({ credit_id }) => credit_id))]);
  const lines = new Map<string, TraceRow[]>();
  for (const { record_id, payout_id, credit_id } of settled) {
    const story = stories.get(credit_id);
    const rows = (story ? ofLine(story).trace : []).map((row) => ({ ...row, outcome: `payout ${payout_id}` }));
    lines.set(record_id, [...(lines.get(record_id) ?? []), ...rows]);
  }
  return lines;
}

async function orderNumbersOf([home, run, session]: Context, orders: string[]): Promise<Map<string, string | null>> {
  const named = sql`
    SELECT 'order' AS source, subject, NULL::VARCHAR AS parent_id FROM unnest(${orders}::VARCHAR[]) AS named(subject)`;
  const rows = await session.all<{ subject: string; order_number: string | null }>(
    await withOrderNumbers(home, run, named),
  );
  return new Map(rows.map(({ subject, order_number }) => [subject, order_number]));
}

export const tracesOf: JobSampling<ReconcileSettings>['traces'] = async (home, run, session, { of, items }) => {
  const context = [home, run, session] as const;
  const told = await tell(
    context,
    of,
    items.map(({ record }) => record),
  );
  const lines = await bankLinesOf(context, of === 'payouts' || of === 'bank' ? [] : told.flatMap(movedMoney));
  const numbers = await orderNumbersOf(
    context,
    told.flatMap(({ order }) => order ?? []),
  );
  return told.map((each) => {
    const reached = movedMoney(each).flatMap((id) => lines.get(id) ?? []);
    const distinct = new Map(reached.map((row) => [`${row.sha256} ${row.line} ${row.record_id}`, row]));
    const order_number = numbers.get(each.order ?? '') ?? null;
    return { order_number, trace: [...each.trace, ...distinct.values()], truncated: each.truncated };
  });
};
