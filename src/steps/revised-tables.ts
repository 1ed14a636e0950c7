// Some steps work a table out whole every day, though little of it changes. Stored whole, it would make the store grow
// by the square of the days.
import { identifier, type Relation, sql } from '../core/sql.js';
import { depthToMergeFrom, MAX_STACK } from '../core/stacks.js';
import { writeParquet } from '../files/write/parquet.js';
import type { Checkpoint } from '../store/checkpoints.js';
import type { StepContext, StepDefinition, StepWork } from './step.js';

export interface RevisingWork extends StepWork {
  /** Like `save`, but the rows keep no order. Those with the same value in the column `key` are replaced together. */
  saveRevised(table: string, rows: Relation, key: string): Promise<Relation>;
}

// A smaller table is hardly larger than a file with no rows.
const FEWEST_ROWS_REVISED = 500;

const storedRows = ({ tables }: Checkpoint): number =>
  Object.values(tables).reduce((sum, { rows, revises }) => sum + (revises?.rows ?? rows), 0);

/** The step's checkpoint in the job's last run or, if too many lie under that, an earlier one. */
async function toRevise({ home, run }: StepContext, step: StepDefinition): Promise<Checkpoint | undefined> {
  if (run.request.full) return undefined;
  const [last] = home.runs.list({ job: run.job, series: run.series, status: 'completed', limit: 1 });
  const latest = last && home.steps.lookUp(last.id, step.name);
  if (latest?.version !== step.version || !(await home.checkpoints.isIntact(latest))) return undefined;
  const stack = [...home.checkpoints.getAll(latest.needs), latest];
  return stack.length < MAX_STACK ? latest : stack[depthToMergeFrom(stack.map(storedRows)) - 1];
}

/** For each key whose rows differ: a row that removes the earlier ones, if there were any, and all its rows now. */
function changes(before: Relation, now: Relation, key: string): Relation {
  const column = identifier(key);
  return sql`
    WITH changed AS MATERIALIZED (
      SELECT ${column}, bool_or(was_there) AS was_there FROM (
        SELECT * EXCLUDE sign, sum(sign) AS surplus, min(sign) < 0 AS was_there
        FROM (SELECT *, -1 AS sign FROM ${before} UNION ALL SELECT *, 1 FROM ${now}) GROUP BY ALL
      )
      GROUP BY ALL HAVING bool_or(surplus <> 0)
    )
    SELECT own.*, false AS is_removal FROM ${now} AS own
    SEMI JOIN changed ON changed.${column} IS NOT DISTINCT FROM own.${column}
    UNION ALL BY NAME
    SELECT ${column}, true AS is_removal FROM changed WHERE was_there
    ORDER BY ALL`;
}

/** Lets a step that `needs` nothing else store only how its tables differ from those of an earlier day. */
export async function revising(context: StepContext, step: StepDefinition, work: StepWork): Promise<RevisingWork> {
  const { session } = work;
  const earlier = await toRevise(context, step);
  const saveRevised: RevisingWork['saveRevised'] = async (table, rows, key) => {
    const before = earlier?.tables[table];
    if (!earlier || !before || before.rows < FEWEST_ROWS_REVISED) return work.save(table, rows);

    const now = await session.materialize(rows);
    const path = session.scratchFile('parquet');
    const changed = changes(await context.home.checkpoints.read(earlier, table), now, key);
    const written = await writeParquet(session, changed, path, 'zstd');
    const count = await session.count(now);
    if (written >= count) return work.save(table, now);

    const checkpoints = [...(before.revises?.checkpoints ?? []), earlier.id];
    work.adopt(table, path, count, { checkpoints, key, rows: written });
    work.needs([...earlier.needs, earlier.id]);
    return now;
  };
  return { ...work, saveRevised };
}
