// All that moves a processor's balance, apart from its customers' payments and refunds.
import { type Relation, type Sql, sql } from '../../core/sql.js';
import { localDate } from '../../reconcile/bank/rules/days.js';
import { PAYOUT_SUBJECT } from '../../reconcile/breaks/rules/settlement.js';
import { payouts } from '../../reconcile/settlement/rules/batches.js';
import type { Facts } from './facts.js';
import { CUSTOMERS_KINDS, MOVEMENT_RECORD } from './payments.js';
import { date, transfers } from './transfers.js';

const of = (role: 'clearing' | 'fees' | 'in_transit' | 'processor_other'): [typeof role, Sql] => [role, sql`processor`];

const PAYOUT_KINDS = ['payout', 'payout_reversal'];
const DISPUTE_KINDS = ['dispute', 'dispute_reversal'];

const FEE = { event: 'fee', debit: of('fees'), credit: of('clearing'), amount: sql`fee_minor` } as const;

/** If a row's net is not its gross less its fee, the difference is other money. */
const REST = {
  event: 'other',
  debit: of('clearing'),
  credit: of('processor_other'),
  amount: sql`net_minor - gross_minor + fee_minor`,
} as const;

export function movementTransfers({ movements, period }: Facts): Relation[] {
  const rows = sql`
    SELECT * REPLACE (settled_currency AS currency), ${MOVEMENT_RECORD} AS record,
      ${localDate(sql`posted_at`, period.timezone)} AS day
    FROM ${movements} WHERE kind NOT IN ${PAYOUT_KINDS}`;
  const role = sql`
    CASE WHEN kind = 'fee' THEN 'fees' WHEN kind IN ${DISPUTE_KINDS} THEN 'disputes'
      WHEN kind = 'conversion' THEN 'exchange' ELSE 'processor_other' END`;
  return [
    transfers(rows, FEE),
    transfers(rows, REST),
    transfers(sql`FROM ${rows} WHERE kind NOT IN ${CUSTOMERS_KINDS}`, {
      event: sql`CASE WHEN kind = 'fee' THEN 'fee' WHEN kind IN ${DISPUTE_KINDS} THEN 'dispute' ELSE 'other' END`,
      debit: of('clearing'),
      credit: [role, sql`if(kind = 'conversion', NULL, processor)`],
      amount: sql`gross_minor`,
    }),
  ];
}

/** Adds the place of the row that states a payout, or else of the first row that names it. */
const withPlaces = (rows: Relation, movements: Relation): Relation => sql`
  WITH named AS (
    SELECT processor, unnest([if(kind IN ${PAYOUT_KINDS}, record_id, NULL), batch]) AS payout_id,
      {is_named_only: kind NOT IN ${PAYOUT_KINDS}, file_position: file_position, record_number: record_number} AS place
    FROM ${movements}
  )
  SELECT payout.*, place.file_position AS file_position, place.record_number AS record_number
  FROM ${rows} AS payout
  LEFT JOIN (SELECT processor, payout_id, min(place) AS place FROM named GROUP BY ALL) USING (processor, payout_id)`;

/** The payouts that had left by the month's end. Until its day, one that rows only name is still in the balance. */
export const sentPayouts = ({ batchLines, settlement, period }: Facts): Relation => sql`
  SELECT *, sent_on AS day, 'payout:' || ${PAYOUT_SUBJECT} AS record
  FROM ${payouts(batchLines, settlement, period.timezone)} WHERE sent_on <= ${date(period.lastDay)}`;

export function payoutTransfers(facts: Facts): Relation[] {
  const { batchLines, movements, deposits, period } = facts;
  // An old payout is in transit when the books begin only if statements could have shown it by then.
  const isUnwatched = sql`
    day < ${date(facts.booksBegin)} AND record NOT IN (SELECT 'payout:' || ${PAYOUT_SUBJECT} FROM ${deposits} WHERE status <> 'waiting')`;
  // Only the lines of payouts and their reversals have an `item`, and two reports that list one give a single line.
  const ofPayouts = sql`
    SELECT *, coalesce(reversal_id, item, batch) AS payout_id, ${localDate(sql`posted_at`, period.timezone)} AS day,
      if(kind = 'payout_reversal', 'payout_reversal:', 'payout:') || ${PAYOUT_SUBJECT} AS record
    FROM ${batchLines} WHERE item IS NOT NULL OR kind IN ${PAYOUT_KINDS}`;
  const lines = withPlaces(ofPayouts, movements);
  return [
    transfers(withPlaces(sentPayouts(facts), movements), {
      event: 'payout',
      debit: [sql`if(${isUnwatched}, 'carried_in', 'in_transit')`, sql`processor`],
      credit: of('clearing'),
      amount: sql`amount_minor`,
    }),
    transfers(lines, FEE),
    transfers(sql`FROM ${lines} WHERE kind = 'payout_reversal'`, {
      event: 'payout',
      debit: of('clearing'),
      credit: of('in_transit'),
      amount: sql`net_minor + fee_minor`,
    }),
  ];
}
