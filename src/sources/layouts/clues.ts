import { joinSql, type Sql, sql } from '../../core/sql.js';
import type { ColumnRef } from '../../files/mapping/mapping.js';
import { hashedEmail, hashedName, hashedText } from '../hashed-text.js';
import type { Kind, Overrides } from './layout.js';
import { NOTHING, type Values } from './values.js';

/** A payment's texts as one. What stands in its order's column is meant as an order's number, so it gets a `#`. */
function allTexts({ order, texts = [] }: Overrides, values: Values): Sql {
  const named = values.of(order, 'text');
  const others = (texts ?? []).map((source) => values.of(source, 'text')).filter((cell) => cell !== NOTHING);
  const cells = named === NOTHING ? others : [sql`'#' || ${named}`, ...others];
  return cells.length === 0 ? NOTHING : sql`nullif(concat_ws(' ; ', ${joinSql(cells)}), '')`;
}

/** What may lead from a payment to its order. Names and texts are kept only as hashes. */
export function clueColumns(kind: Kind, fields: Overrides, values: Values): Record<string, Sql> {
  const hasPayer = kind === 'order' || kind === 'capture';
  const text = (source: ColumnRef | null | undefined, isWanted: boolean): Sql =>
    isWanted ? values.of(source, 'text') : NOTHING;
  return {
    hashed_email: values.derive(text(fields.payerEmail, hasPayer), hashedEmail),
    hashed_name: values.derive(text(fields.payerName, hasPayer), hashedName),
    hashed_text: values.derive(kind === 'capture' ? allTexts(fields, values) : NOTHING, hashedText),
    payment_method: values.derive(text(fields.paymentMethod, kind === 'order'), (cell) => sql`lower(${cell})`),
  };
}
