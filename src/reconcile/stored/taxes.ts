import { type Relation, type Sql, sql } from '../../core/sql.js';
import type { Home } from '../../store/home.js';
import { distanceFrom } from '../rules/exports/revisions.js';
import { isExport, parsedFiles, storedEntries } from './deliveries.js';

/**
 * A row for each order whose file states its sales tax: `order_id`, `currency`, `total_minor` and `tax_minor`. Nothing
 * if no export lists orders. An edited order has the tax of the download nearest to the cutoff, as it has that total.
 */
export async function orderTaxes(home: Home, run: string, cutoff: bigint): Promise<Relation | undefined> {
  const exports = parsedFiles(home, run).filter((file) => isExport(file) && 'order' in file.tables);
  if (exports.length === 0) return undefined;
  return sql`
    SELECT record_id AS order_id, currency, amount_minor AS total_minor, tax_minor
    FROM ${await storedEntries(home, exports, 'order')}
    WHERE kind = 'order' AND fault IS NULL AND amount_minor > 0 AND tax_minor BETWEEN 0 AND amount_minor
    QUALIFY 1 = row_number() OVER (
      PARTITION BY record_id ORDER BY ${distanceFrom(cutoff)}, as_of DESC, currency, amount_minor, tax_minor DESC
    )`;
}

/** The tax within an amount, at the rate of an order with this total and tax. A half is rounded away from zero. */
export const taxShare = (amount: Sql, total: Sql, tax: Sql): Sql =>
  sql`(sign(${amount}) * ((2 * abs(${amount})::HUGEINT * ${tax} + ${total}) // (2 * (${total})::HUGEINT)))::BIGINT`;
