// Reads from a run all that its postings rest on.
import { emptyRelation, type Relation, type Schema, sql, unionAll } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import { type Bank, bankOf } from '../reconcile/bank/stored.js';
import { breakRows } from '../reconcile/breaks/list/table.js';
import { BREAK_ID, HAS_ENDED } from '../reconcile/breaks/rules/model.js';
import { storedBreaks, triagedIn } from '../reconcile/breaks/stored.js';
import { Sources } from '../reconcile/explain/origins.js';
import { allFeeds, ledger } from '../reconcile/rules/books.js';
import { eligible } from '../reconcile/rules/deliveries.js';
import { DESTINATIONS } from '../reconcile/rules/exports/entries.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import { batched, settlement } from '../reconcile/settlement/rules/batches.js';
import { movementSums, movements } from '../reconcile/settlement/rules/movements.js';
import { settlementTable } from '../reconcile/settlement/stored.js';
import { parsedFiles } from '../reconcile/stored/deliveries.js';
import { booksOf, layerOf } from '../reconcile/stored/layers.js';
import { reportsAmong } from '../reconcile/stored/reports.js';
import { orderTaxes } from '../reconcile/stored/taxes.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import type { Period } from './period.js';
import type { Facts } from './rules/facts.js';
import { withRows } from './rules/records.js';

/** What a month is closed from. */
export interface Basis {
  run: Run<ReconcileSettings>;
  period: Period;
  booksBegin: string;
  /** The last of the job's decisions that counts. */
  lastDecision: number;
}

const texts = (...names: string[]): Schema => Object.fromEntries(names.map((name) => [name, 'VARCHAR']));

const DEPOSIT: Schema = {
  ...texts('processor', 'account', 'payout_id', 'currency', 'status', 'credit_id', 'credited_currency'),
  ...{ amount_minor: 'BIGINT', credited_minor: 'BIGINT', difference_minor: 'BIGINT', credited_on: 'DATE' },
};

const BANK_ROW: Schema = {
  ...texts('account', 'line_id', 'currency', 'status', 'processor', 'matched_to'),
  ...{ booked_on: 'DATE', amount_minor: 'BIGINT', file_position: 'INTEGER', record_number: 'BIGINT' },
};

const TAX: Schema = { order_id: 'VARCHAR', total_minor: 'BIGINT', tax_minor: 'BIGINT' };

// A fee that the bank books beside a line's amount has the negative of that line's number.
const withPlaces = (table: Relation, { listings }: Bank): Relation => sql`
  SELECT line.*, file_position, abs(record_number) AS record_number
  FROM ${table} AS line JOIN (FROM ${listings} WHERE is_counted) USING (line_id)`;

/** `statements` is there if the run has any. The relations last as long as the session. */
export async function factsOf(
  home: Home,
  session: Session,
  { run, period, booksBegin, lastDecision }: Basis,
): Promise<{ facts: Facts; statements: Bank | undefined }> {
  const hold = (rows: Relation): Promise<Relation> => session.materialize(rows);
  const files = parsedFiles(home, run.id);
  const reports = reportsAmong(files);
  const books = await booksOf(home, layerOf(home, run.id));
  const sources = new Sources(home, run);
  const deliveries = await sources.deliveries();
  const placed = allFeeds((feed) => eligible(deliveries[feed], period.cutoff));

  const entries: Relation[] = [];
  for (const table of DESTINATIONS) entries.push(await sources.entries(table));
  const moved = await hold(movements(unionAll(entries), reports, period.cutoff));
  const batchLines = await hold(batched(movementSums(moved)));

  const bank = await settlementTable(home, run.id, 'bank');
  const names = home.manifests.files(run.id).map(({ name }) => name);
  const statements = bank && (await bankOf(home, session, files, names));

  const facts: Facts = {
    period,
    booksBegin,
    ledger: await hold(
      withRows(
        await hold(ledger(books)),
        placed,
        allFeeds((feed) => books.deliveries[feed]),
      ),
    ),
    orders: books.orders,
    settlement: await hold((await settlementTable(home, run.id, 'settlement')) ?? settlement(batchLines, reports)),
    deposits: (await settlementTable(home, run.id, 'deposits')) ?? emptyRelation(DEPOSIT),
    bank: bank && statements ? await hold(withPlaces(bank, statements)) : emptyRelation(BANK_ROW),
    orderRows: eligible(deliveries.order, period.cutoff),
    leftOut: sql`
      SELECT source || ':' || record_id AS record, min(left_out) AS reason, min(parent_id) AS parent_id
      FROM ${books.repeated} WHERE left_out IS NOT NULL GROUP BY ALL`,
    movements: moved,
    batchLines,
    breaks: await hold(await breakRows(home, run, lastDecision)),
    carriedIn: await hold(sql`
      SELECT ${BREAK_ID} AS id FROM ${await triagedIn(home, storedBreaks(home, run.id), [])}
      WHERE standing = 'carried_in' AND NOT ${HAS_ENDED}`),
    taxes: (await orderTaxes(home, run.id, period.cutoff)) ?? emptyRelation(TAX),
  };
  return { facts, statements };
}
