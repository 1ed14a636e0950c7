import { type Relation, sql, unionAll } from '../../core/sql.js';
import { runStep, type StepContext } from '../../steps/step.js';
import { EVENT_RULES } from '../rules/contract.js';
import { repeatedOrders } from '../rules/tables.js';
import { eventsOf, parsedPieces, recordsIn } from '../stored.js';
import { checkRecordCount } from './record-limit.js';

// Ids are counted a share at a time, which keeps memory flat. Past the last share, DuckDB spills to disk.
const RECORDS_PER_SHARE = 3_000_000;
const MAX_SHARES = 32;

/** Lists the valid records whose order id another valid record has too, in any file. */
export async function quarantineRepeats(context: StepContext): Promise<number> {
  const { home, run } = context;
  const pieces = parsedPieces(home, run.id);
  const total = recordsIn(pieces);
  checkRecordCount(total);

  const step = { name: 'repeats', version: EVENT_RULES, dependsOn: pieces.map((piece) => piece.checkpoint.key) };
  const checkpoint = await runStep(context, step, async ({ session, save }) => {
    const { records } = await eventsOf(home, pieces);
    const shares = Math.min(Math.floor(total / RECORDS_PER_SHARE) + 1, MAX_SHARES);
    const found: Relation[] = [];
    for (let index = 0; index < shares; index++) {
      found.push(await session.materialize(repeatedOrders(records, { index, of: shares })));
    }
    await save('repeated', sql`FROM ${unionAll(found)} ORDER BY position`);
    return {};
  });
  return checkpoint.id;
}
