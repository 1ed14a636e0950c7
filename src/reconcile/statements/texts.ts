import { InputError } from '../../core/errors.js';
import { type Relation, sql, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { readBank } from '../../sources/banks/read.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { bankOf } from '../bank/stored.js';
import type { ReconcileSettings, Role } from '../settings.js';
import { parsedFiles } from '../stored/deliveries.js';
import { statementRequestOf } from '../stored/originals.js';

/**
 * What the lines of some statement files say, by `file_position` and `record_number`. A line's text names customers, so
 * no checkpoint has it, and it is read from the evidence each time.
 */
export async function textsOf(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  positions: readonly number[],
): Promise<Relation> {
  const parts: Relation[] = [];
  for (const file of home.manifests.files(run.id).filter(({ position }) => positions.includes(position))) {
    const source = { ...file, role: file.role as Role, path: await home.evidence.open(file) };
    const { lines } = await readBank(await statementRequestOf(session, source, run.request.settings));
    parts.push(sql`
      SELECT ${file.position} AS file_position, record_number, payer, whole_line,
        coalesce(nullif(concat_ws(' ', text, nullif(other_text, text)), ''), if(payer IS NULL, whole_line, '')) AS text
      FROM ${lines}`);
  }
  return unionAll(parts);
}

/** Who sent a line, and what they wrote. */
export interface LineText {
  payer: string | null;
  text: string;
}

/** What one line says, in the first statement that lists it. */
export async function textOfLine(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  id: string,
): Promise<LineText> {
  const { listings } = await bankOf(home, session, parsedFiles(home, run.id));
  const [place] = await session.all<{ position: number; record: bigint }>(sql`
    SELECT file_position::INTEGER AS position, record_number AS record FROM ${listings} WHERE line_id = ${id}
    ORDER BY ALL LIMIT 1`);
  if (!place) {
    const remedy = 'The table "bank" lists them.';
    throw new InputError({ code: 'unknown_id', problem: `run ${run.id} has no bank line "${id}"`, remedy });
  }
  const texts = await textsOf(home, run, session, [place.position]);
  return session.one<LineText>(sql`SELECT payer, text FROM ${texts} WHERE record_number = ${place.record}`);
}
