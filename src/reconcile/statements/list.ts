// A run's bank statements as a person checks them: each from its opening balance to its closing one.

import { InputError } from '../../core/errors.js';
import { type Relation, sql } from '../../core/sql.js';
import { sumOf } from '../../core/sums.js';
import type { Session } from '../../duckdb/session.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { bankOf } from '../bank/stored.js';
import { breaksNow } from '../breaks/list/read.js';
import { type BreakStanding, HAS_ENDED } from '../breaks/rules/model.js';
import { settlementTable } from '../settlement/stored.js';
import { parsedFiles } from '../stored/deliveries.js';

/** The lines of a statement that ended in one place. */
export interface StatementPart {
  /** That of the table `bank`, or `after_cutoff`. */
  status: string;
  /** The processor of a payout, or the label of a rule. */
  name: string | null;
  /** Of the breaks of unexplained lines. Only an `open` one needs a person. */
  standing: BreakStanding | null;
  lines: number;
  /** Credits less debits, in minor units. */
  amount: bigint;
}

export interface StatementSummary {
  /** Its file's place in the run, and its own in that file, such as `2-1`. */
  id: string;
  file: string;
  /** `final`, or else `interim` or `notification`, whose lines come again in a final statement. */
  kind: string;
  account: string | null;
  currency: string;
  firstDay: string | null;
  lastDay: string | null;
  /** Null where the file states no such balance. */
  opening: bigint | null;
  closing: bigint | null;
  /** Of the lines in its own currency. */
  parts: StatementPart[];
  /** The closing balance, less the opening one and the lines. Null unless both are stated. */
  unlisted: bigint | null;
}

export interface PlacedStatements {
  /** Each has an `id`. */
  statements: Relation;
  /** Each line as often as it is listed, with the `id` of its statement and where it ended. */
  lines: Relation;
}

const ID = sql`file_position || '-' || statement`;

export const UNEXPLAINED_FIRST = sql`status <> 'unexplained', standing IS DISTINCT FROM 'open'`;

/** Nothing, if the run has no table `bank`. */
export async function placedStatements(home: Home, run: Run, session: Session): Promise<PlacedStatements | undefined> {
  const placed = await settlementTable(home, run.id, 'bank');
  if (!placed) return undefined;
  const { statements, listings, storedLines } = await bankOf(home, session, parsedFiles(home, run.id));
  const breaks = sql`
    SELECT subject AS line_id, standing FROM ${await breaksNow(home, run)} WHERE source = 'bank' AND NOT ${HAS_ENDED}`;
  return {
    statements: sql`SELECT ${ID} AS id, * FROM ${statements} WHERE currency IS NOT NULL`,
    lines: sql`
      SELECT ${ID} AS id, listing.*, balance_minor, coalesce(status, 'after_cutoff') AS status, matched_to,
        if(status = 'rule', matched_to, processor) AS name, standing
      FROM ${listings} AS listing
      JOIN (SELECT file_position, record_number, balance_minor FROM ${storedLines}) USING (file_position, record_number)
      LEFT JOIN (SELECT line_id, status, processor, matched_to FROM ${placed}) USING (line_id)
      LEFT JOIN ${breaks} USING (line_id)`,
  };
}

export const noStatement = (problem: string): InputError =>
  new InputError({ code: 'unknown_statement', problem, remedy: "Choose one from the run's list of statements." });

type StatementRow = Omit<StatementSummary, 'file' | 'parts' | 'unlisted'> & {
  position: number;
  parts: StatementPart[] | null;
};

const summaries = ({ statements, lines }: PlacedStatements): Relation => sql`
  WITH part AS (
    SELECT id, currency, status, name, standing, count(*)::INTEGER AS lines, sum(amount_minor)::BIGINT AS amount
    FROM ${lines} GROUP BY ALL
  ),
  parts AS (
    SELECT id, currency, list({'status': status, 'name': name, 'standing': standing, 'lines': lines, 'amount': amount}
      ORDER BY ${UNEXPLAINED_FIRST}, amount DESC, status, name, standing) AS parts
    FROM part GROUP BY ALL
  )
  SELECT id, file_position::INTEGER AS position, kind, account, currency, first_day::VARCHAR AS "firstDay",
    last_day::VARCHAR AS "lastDay", opening_minor AS opening, closing_minor AS closing, parts
  FROM ${statements} LEFT JOIN parts USING (id, currency)
  ORDER BY account NULLS FIRST, currency, first_day, file_position, statement`;

/** By account, and oldest first. */
export async function statementsOf(home: Home, run: Run, session: Session): Promise<StatementSummary[]> {
  const placed = await placedStatements(home, run, session);
  const rows = placed ? await session.all<StatementRow>(summaries(placed)) : [];
  const files = home.manifests.files(run.id);
  return rows.map(({ position, ...row }) => {
    const parts = row.parts ?? [];
    const { opening, closing } = row;
    const moved = sumOf(parts.map(({ amount }) => amount));
    const unlisted = opening === null || closing === null ? null : closing - opening - moved;
    return { ...row, file: files[position]?.name ?? '', parts, unlisted };
  });
}
