import { InputError } from '../../core/errors.js';
import { type Relation, sql } from '../../core/sql.js';
import type { Table } from '../../files/read/model.js';
import type { Layout } from './layout.js';

/** No processor pays the shop a fee on every payment. The layout has the sign wrong, and every payout would be too. */
export async function checkFeeSigns({ session, file }: Table, layout: Layout, entries: Relation): Promise<void> {
  if (!layout.feeRemedy) return;
  const { areCredits } = await session.one<{ areCredits: boolean | null }>(sql`
    SELECT min(fee_minor) < 0 AND max(fee_minor) <= 0 AS "areCredits" FROM ${entries} WHERE kind = 'capture'`);
  if (!areCredits) return;
  throw new InputError({
    code: 'bad_layout',
    at: { file: file.name },
    problem: `this is ${layout.title}, by which the fee on every payment would be money that you receive`,
    remedy: layout.feeRemedy,
  });
}
