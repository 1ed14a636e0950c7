// What customers owe, and what they are owed.
import { identifier, joinSql, type Relation, sql } from '../../core/sql.js';
import { STANDING_TITLES, wordsOf } from '../../reconcile/breaks/catalogue.js';
import { STANDINGS } from '../../reconcile/breaks/rules/model.js';
import type { ClosedMonth } from '../month.js';
import type { Role } from '../postings.js';
import { titleIn } from '../words.js';
import { CURRENCY, count, day, type PackSource, type PackTable, text, totalled } from './table.js';

const AGES = [
  { name: 'days_0_to_30_minor', heading: '0–30 days', holds: sql`age_days <= 30` },
  { name: 'days_31_to_60_minor', heading: '31–60 days', holds: sql`age_days BETWEEN 31 AND 60` },
  { name: 'days_61_to_90_minor', heading: '61–90 days', holds: sql`age_days BETWEEN 61 AND 90` },
  { name: 'days_over_90_minor', heading: 'Over 90 days', holds: sql`age_days > 90` },
];

/** Each order's balance in an account, with the day on which it was placed and its break, if it has one. */
const balancesOfOrders = ({ postingsToDate, breaks, lastDay }: ClosedMonth, role: Role): Relation => sql`
  WITH balance AS (
    SELECT order_id, currency, coalesce(max(order_number), order_id) AS order_number,
      coalesce(min(belongs_to) FILTER (event = 'order'), min(belongs_to)) AS ordered_on,
      (sum(amount_minor) FILTER (role = ${role}))::BIGINT AS balance_minor
    FROM ${postingsToDate} WHERE role IN ('receivable', ${role}) GROUP BY order_id, currency
  ),
  -- A break about an order's refunds says more than the one about its payment.
  break AS (
    SELECT subject AS order_id, arg_max(kind, source) AS kind, arg_max(standing, source) AS standing
    FROM ${breaks} WHERE source IN ('order', 'refunds') GROUP BY subject
  )
  SELECT *, ${lastDay}::DATE - ordered_on AS age_days FROM balance LEFT JOIN break USING (order_id) WHERE balance_minor <> 0`;

const OLDEST_FIRST = sql`currency, ordered_on, order_number, order_id`;
const KIND = text('Why', 'kind', (kind) => wordsOf(kind).title);
const STANDING = text('Standing', 'standing', titleIn(STANDING_TITLES));

export function receivables({ month }: PackSource): PackTable {
  const byAge = AGES.map(({ name, holds }) => sql`if(${holds}, balance_minor, NULL) AS ${identifier(name)}`);
  const amounts = [
    CURRENCY,
    ...AGES.map(({ heading, name }) => totalled(heading, name)),
    totalled('Owed', 'amount_minor'),
  ];
  return {
    file: 'receivables.csv',
    title: 'Receivables by age',
    caption: "What customers owed at the month's end, by the days since they ordered.",
    rows: sql`
      SELECT order_number, order_id, ordered_on, age_days, kind, standing, currency, balance_minor AS amount_minor,
        ${joinSql(byAge)}
      FROM ${balancesOfOrders(month, 'receivable')} ORDER BY ${OLDEST_FIRST}`,
    digest: (rows) => ({
      rows: sql`
        SELECT standing, currency, count(*) AS orders, sum(COLUMNS('_minor$'))
        FROM ${rows} GROUP BY standing, currency ORDER BY currency, list_position(${STANDINGS}, standing)`,
      columns: [STANDING, count('Orders', 'orders'), ...amounts],
      remark: 'The workbook lists each order.',
    }),
    columns: [
      text('Order', 'order_number'),
      day('Ordered', 'ordered_on'),
      count('Days', 'age_days'),
      KIND,
      STANDING,
      ...amounts,
    ],
  };
}

export const owedToCustomers = ({ month }: PackSource): PackTable => ({
  file: 'owed.csv',
  title: 'Owed to customers',
  caption: 'Money that was paid too much, paid for a cancelled order or promised as a refund, and not yet sent back.',
  rows: sql`
    SELECT order_number, order_id, ordered_on, kind, standing, currency, -balance_minor AS amount_minor
    FROM ${balancesOfOrders(month, 'owed_to_customers')} ORDER BY ${OLDEST_FIRST}`,
  columns: [
    text('Order', 'order_number'),
    day('Ordered', 'ordered_on'),
    KIND,
    STANDING,
    CURRENCY,
    totalled('Owed', 'amount_minor'),
  ],
});
