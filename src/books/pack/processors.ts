// What the processors hold, what they have paid out, and what they settled in another currency.
import { emptyRelation, type Relation, relationOf, sql } from '../../core/sql.js';
import { PAYOUT_SUBJECT } from '../../reconcile/breaks/rules/settlement.js';
import { settlementTable } from '../../reconcile/settlement/stored.js';
import type { ClosedMonth, OpeningBasis } from '../month.js';
import { BASIS_TITLES, CAUSE_TITLES, IN_TRANSIT_TITLES, titleIn } from '../words.js';
import {
  CURRENCY,
  count,
  currency,
  day,
  money,
  type PackSource,
  type PackTable,
  processor,
  sheetOnly,
  text,
  totalled,
} from './table.js';

const MOVEMENTS = {
  opening_minor: 'Opening',
  sales_minor: 'Sales',
  refunds_minor: 'Refunds',
  fees_minor: 'Fees',
  disputes_minor: 'Disputes',
  other_minor: 'Other',
  paid_out_minor: 'Paid out',
  closing_minor: 'Closing',
};

export function processorBalances({ month, sources }: PackSource): PackTable {
  const basisOf = (party: string, currency: string): OpeningBasis | undefined =>
    month.accounts.find((each) => each.role === 'clearing' && each.party === party && each.currency === currency)
      ?.basis;
  const amounts = Object.fromEntries(Object.keys(MOVEMENTS).map((name) => [name, 'BIGINT']));
  return {
    title: 'Balances at processors',
    caption:
      'Closing is opening plus sales and other, less refunds, fees, disputes and payouts. Any corrections are included.',
    rows: relationOf(
      { account: 'VARCHAR', currency: 'VARCHAR', ...amounts, basis: 'VARCHAR' },
      month.balances.map((row) => ({ ...row, basis: basisOf(row.account, row.currency) })),
    ),
    columns: [
      processor('account', sources),
      CURRENCY,
      ...Object.entries(MOVEMENTS).map(([name, heading]) => totalled(heading, name)),
      sheetOnly(text('The opening balance is', 'basis', titleIn(BASIS_TITLES))),
    ],
  };
}

const PAYOUT = {
  ...{ processor: 'VARCHAR', payout_id: 'VARCHAR', due_on: 'DATE', status: 'VARCHAR', currency: 'VARCHAR' },
  ...{ in_transit_minor: 'BIGINT' },
};

/** What each payout put into the account, less what was written off. */
const sentPayouts = ({ postingsToDate }: ClosedMonth): Relation => sql`
  SELECT record, party AS processor, currency, min(belongs_to) AS sent_on, sum(amount_minor) AS sent_minor
  FROM ${postingsToDate} WHERE role = 'in_transit' GROUP BY ALL`;

/**
 * A payout that is due later may not have left the processor yet, and so has no posting. A failed one is back in the
 * processor's balance. One that the bank converted has arrived, at the bank's rate.
 */
const notArrived = (sent: Relation, deposits: Relation): Relation => sql`
  SELECT processor, payout_id, due_on, status, currency,
    (coalesce(sent_minor, 0) - coalesce(credited_minor, 0))::BIGINT AS in_transit_minor
  FROM (SELECT *, 'payout:' || ${PAYOUT_SUBJECT} AS record FROM ${deposits})
  LEFT JOIN ${sent} USING (record, processor, currency)
  WHERE status <> 'failed' AND coalesce(credited_currency, currency) = currency`;

/** Without a statement, no payout can be seen to arrive. */
const neverSeen = (sent: Relation): Relation => sql`
  SELECT processor, regexp_replace(record, '^[^:]*:[^:]*:|:[A-Z]{3}$', '', 'g') AS payout_id, sent_on AS due_on,
    'no_statement' AS status, currency, sent_minor::BIGINT AS in_transit_minor
  FROM ${sent}`;

/** A last row for each processor has whatever else the account holds, so that the total is the account's balance. */
export async function payoutsInTransit({ home, month, sources }: PackSource): Promise<PackTable> {
  const deposits = await settlementTable(home, month.run.id, 'deposits');
  const sent = sentPayouts(month);
  const closings = relationOf(
    { party: 'VARCHAR', currency: 'VARCHAR', closing: 'BIGINT' },
    month.accounts.filter(({ role }) => role === 'in_transit'),
  );
  return {
    file: 'in_transit.csv',
    title: 'Payouts in transit',
    caption: "Money that had left a processor and was not at the bank at the month's end.",
    rows: sql`
      WITH payout AS MATERIALIZED (${deposits ? notArrived(sent, deposits) : neverSeen(sent)}),
      rest AS (
        SELECT processor, 'other' AS status, currency, sum(minor)::BIGINT AS in_transit_minor
        FROM (
          SELECT party AS processor, currency, closing AS minor FROM ${closings}
          UNION ALL SELECT processor, currency, -in_transit_minor FROM payout
        )
        GROUP BY ALL
      )
      FROM (${emptyRelation(PAYOUT)} UNION ALL BY NAME FROM payout UNION ALL BY NAME FROM rest)
      WHERE in_transit_minor <> 0
      ORDER BY currency, processor, due_on NULLS LAST, payout_id, in_transit_minor, status`,
    columns: [
      processor('processor', sources),
      text('Payout', 'payout_id'),
      day('Due', 'due_on'),
      text('Standing', 'status', titleIn(IN_TRANSIT_TITLES)),
      CURRENCY,
      totalled('In transit', 'in_transit_minor'),
    ],
  };
}

const SETTLED_IN = currency('Settled in', 'settled_currency');

export function foreignSales({ month, sources }: PackSource): PackTable {
  const payment = sql`record, order_id, belongs_to, cause`;
  const legs = (roles: readonly string[]): Relation => sql`
    SELECT ${payment}, currency, min(order_number) AS order_number, min(party) AS party, sum(amount_minor)::BIGINT AS minor
    FROM ${month.postings} WHERE event = 'payment' AND role IN ${roles} GROUP BY ${payment}, currency`;
  return {
    file: 'foreign_sales.csv',
    title: 'Foreign sales',
    caption: 'Payments at the value that the processor settled them for, before its fee. No other rate is used.',
    rows: sql`
      SELECT ordered.belongs_to AS paid_on, coalesce(ordered.order_number, ordered.order_id) AS order_number,
        settled.party AS processor, ordered.record, ordered.currency, -ordered.minor AS amount_minor,
        settled.currency AS settled_currency, settled.minor AS settled_minor, ordered.cause
      FROM ${legs(['receivable'])} AS ordered
      JOIN ${legs(['clearing'])} AS settled
        ON (ordered.record, ordered.order_id, ordered.belongs_to) = (settled.record, settled.order_id, settled.belongs_to)
        AND ordered.cause IS NOT DISTINCT FROM settled.cause AND ordered.currency <> settled.currency
      ORDER BY ALL`,
    digest: (rows) => ({
      rows: sql`
        SELECT processor, count(*) AS payments, currency, sum(amount_minor) AS amount_minor, settled_currency,
          sum(settled_minor) AS settled_minor
        FROM ${rows} GROUP BY ALL ORDER BY currency, settled_currency, processor`,
      columns: [
        processor('processor', sources),
        count('Payments', 'payments'),
        ...[CURRENCY, money('Amount', 'amount_minor')],
        ...[SETTLED_IN, money('Settled for', 'settled_minor', 'settled_currency')],
      ],
      remark: 'The workbook lists each payment.',
    }),
    columns: [
      text('Order', 'order_number'),
      day('Paid', 'paid_on'),
      processor('processor', sources),
      CURRENCY,
      totalled('Amount', 'amount_minor'),
      SETTLED_IN,
      totalled('Settled for', 'settled_minor', 'settled_currency'),
      sheetOnly(text('Correction', 'cause', titleIn(CAUSE_TITLES))),
    ],
  };
}
