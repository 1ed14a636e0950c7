import { joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { tidyId } from '../../files/read/values/ids.js';
import type { Layout, Overrides } from './layout.js';
import { withoutPersonalText } from './order-references.js';
import { NOTHING, type Values } from './values.js';

// A shop's export of its orders is a snapshot: it shows each order as it was on the day of the download.

/** The names of an order's payments, each once, with commas between them. A shop lists them as `a + b`. */
export function paymentNames({ paymentNames: sources }: Overrides, values: Values): Sql {
  const cells = (sources ?? []).map((source) => values.of(source, 'text')).filter((cell) => cell !== NOTHING);
  if (cells.length === 0) return NOTHING;
  const joined = values.derive(sql`concat_ws(',', ${joinSql(cells)})`, tidyId);
  return values.derive(joined, (text) => {
    const names = sql`regexp_split_to_array(${text}, ' *, *| +[+] +')`;
    const kept = sql`list_transform(${names}, lambda name: nullif(${withoutPersonalText(sql`name`)}, ''))`;
    return sql`nullif(array_to_string(list_sort(list_distinct(${kept})), ','), '')`;
  });
}

/** What a row says of its order beyond the total. Its `as_of` is the latest time that the row itself shows. */
export function snapshotColumns(
  { snapshotTimes = [] }: Layout,
  fields: Overrides,
  values: Values,
): Record<string, Sql> {
  const times = snapshotTimes.map((source) => values.of(source, 'time')).filter((time) => time !== NOTHING);
  return {
    as_of: times.length === 0 ? NOTHING : sql`greatest(${joinSql(times)})`,
    paid_at: values.of(fields.paidAt, 'time'),
    stated_refunds_minor: values.amount(fields.statedRefunds).minor,
    outstanding_minor: values.amount(fields.outstanding).minor,
    tax_minor: values.amount(fields.tax).minor,
  };
}

/** No export says when it was made, but it is at least as new as the latest time in it. `entries` has `section`. */
export const asOfWholeFile = (entries: Relation): Relation =>
  sql`SELECT * EXCLUDE section REPLACE (max(as_of) OVER (PARTITION BY section) AS as_of) FROM ${entries}`;
