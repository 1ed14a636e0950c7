import { formatMoney } from '../../core/currencies.js';
import { sql } from '../../core/sql.js';
import type { Findings } from '../../files/read/findings.js';
import { type BankRequest, readBank } from './read.js';
import { NO_CURRENCY } from './relations.js';
import type { StatementColumns } from './table/columns.js';

export const STATEMENT_LAYOUT = 'a bank statement';

export interface StatementPreview extends Findings {
  how: string;
  columns: string[];
  layout: string;
  fields: Record<string, string>;
  records: number;
  header: string[];
  rows: (string | null)[][];
}

interface ShownLine {
  account: string | null;
  bank_id: string | null;
  booked_on: string;
  currency: string;
  amount_minor: bigint;
  text: string;
}

function fieldsOf({
  date,
  amount,
  debit,
  fee,
  balance,
  currency,
  account,
  id,
  texts,
  payers,
}: StatementColumns): Record<string, string> {
  const cells = { date, [debit ? 'credit' : 'amount']: amount, debit, fee, balance, currency, account, id };
  const named = Object.entries(cells).flatMap(([field, cell]) =>
    cell ? [[field, cell.columns.length === 0 ? `always ${cell.name}` : cell.name]] : [],
  );
  const lists = Object.entries({ reference: texts, payer: payers }).filter(([, list]) => list.length > 0);
  return Object.fromEntries([
    ...named,
    ...lists.map(([field, list]) => [field, list.map(({ name }) => name).join(' + ')]),
  ]);
}

/** How a bank statement would be read, with its first lines. */
export async function previewStatement(request: BankRequest, limit: number): Promise<StatementPreview> {
  const { session } = request;
  const { lines, how, unreadable, notices, columns, headings = [] } = await readBank(request);
  const records = await session.count(lines);
  const first = await session.all<ShownLine>(sql`
    SELECT account, bank_id, booked_on::VARCHAR AS booked_on, currency, amount_minor,
      trim(if(contains(text, trim(payer)), text, concat_ws(' ', trim(payer), trim(text)))) AS text
    FROM ${lines} ORDER BY abs(record_number), record_number DESC LIMIT ${limit}`);
  return {
    how,
    columns: headings,
    layout: STATEMENT_LAYOUT,
    fields: columns ? fieldsOf(columns) : {},
    records,
    header: ['account', 'id', 'booked_on', 'currency', 'amount', 'text'],
    rows: first.map(({ account, bank_id, booked_on, currency, amount_minor, text }) => [
      ...[account, bank_id, booked_on],
      ...[currency === NO_CURRENCY ? null : currency, formatMoney(amount_minor, currency), text],
    ]),
    unreadable,
    notices,
  };
}
