import { type Relation, type Sql, sql } from '../../core/sql.js';
import type { Population, PopulationName } from '../../steps/job-sampling.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { localDate } from '../bank/rules/days.js';
import { breakRows } from '../breaks/list/table.js';
import { PAYOUT_SUBJECT } from '../breaks/rules/settlement.js';
import { reconcileResults } from '../results/index.js';
import type { ReconcileSettings } from '../settings.js';

export async function populationOf(
  home: Home,
  run: Run<ReconcileSettings>,
  name: PopulationName,
): Promise<Population | undefined> {
  const { tables } = await reconcileResults.output(home, run);
  const table = (wanted: string): Relation | undefined => tables.find((each) => each.name === wanted)?.rows;
  const dayOf = (time: Sql): Sql => localDate(time, run.request.settings.timezone);
  const records = (source: string): Relation => sql`
    SELECT record_id AS id, record_id AS record, currency, amount_minor, ${dayOf(sql`posted_at`)} AS day, status
    FROM ${table('ledger') as Relation} WHERE source = ${source}`;
  const [deposits, bank] = [table('deposits'), table('bank')];

  switch (name) {
    case 'orders':
      return {
        description: 'every row of the table orders, at the amount that was ordered (nothing, if it was cancelled)',
        rows: sql`
          SELECT id, record, ordered.currency, expected_minor AS amount_minor, day, ordered.status
          FROM ${table('orders') as Relation} AS ordered JOIN ${records('order')} ON id = order_id`,
      };
    case 'payments':
      return { description: 'every capture in the table ledger, with or without an order', rows: records('capture') };
    case 'refunds':
      return { description: 'every refund in the table ledger, with or without a payment', rows: records('refund') };
    case 'payouts':
      return (
        deposits && {
          description: 'every payout in the table deposits, dated by the day on which it was due',
          rows: sql`
            SELECT ${PAYOUT_SUBJECT} AS id, payout_id AS record, currency, amount_minor, due_on::DATE AS day, status
            FROM ${deposits}`,
        }
      );
    case 'bank':
      return (
        bank && {
          description: 'every line in the table bank, whether money came in or went out',
          rows: sql`SELECT line_id AS id, line_id AS record, currency, amount_minor, booked_on::DATE AS day, status FROM ${bank}`,
        }
      );
    case 'breaks':
      return {
        description: 'every break that stood at the cutoff, open or not',
        rows: sql`
          SELECT id, id AS record, currency, amount_minor, ${dayOf(sql`since`)} AS day, kind || ', ' || standing AS status
          FROM ${await breakRows(home, run, home.decisions.last(run))}`,
      };
  }
}
