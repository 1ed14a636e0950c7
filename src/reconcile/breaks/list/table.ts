import { emptyRelation, identifier, joinSql, type Relation, sql } from '../../../core/sql.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { type DecisionsInForce, decisionsInForce } from '../decisions/in-force.js';
import { ageInDays, BREAK_ID, FACTS, HAS_ENDED, STANDINGS } from '../rules/model.js';
import { LARGEST_FIRST, withSize } from '../rules/size.js';
import { storedBreaks, tableIfAny, triagedIn } from '../stored.js';
import { withOrderNumbers } from './order-numbers.js';
import { numberedSuggestions } from './suggestions.js';

function textRows<Row>(rows: readonly Row[], cells: Record<string, (row: Row) => string | null | undefined>): Relation {
  const columns = Object.entries(cells).map(
    ([name, cell]) => sql`unnest(${rows.map((row) => cell(row) ?? null)}::VARCHAR[]) AS ${identifier(name)}`,
  );
  return sql`SELECT ${joinSql(columns)}`;
}

const notes = ({ noted }: DecisionsInForce): Relation =>
  textRows([...noted], {
    id: ([id]) => id,
    assignee: ([, { assignee }]) => assignee,
    follow_up: ([, { followUp }]) => followUp,
    note: ([, each]) => each.notes.at(-1)?.text,
  });

function latestAcceptances({ accepted }: DecisionsInForce): Relation {
  const latest = new Map(accepted.map((entry) => [entry.facts + entry.breakId, entry]));
  return textRows([...latest.values()], {
    id: (entry) => entry.breakId,
    facts: (entry) => entry.facts,
    accepted_by: (entry) => entry.by,
    accepted_reason: (entry) => entry.reason,
    account: (entry) => entry.account,
  });
}

async function suggestionsInWords(home: Home, run: Run): Promise<Relation> {
  const stored = await tableIfAny(home, storedBreaks(home, run.id), 'suggestions');
  if (!stored) return emptyRelation({ id: 'VARCHAR', suggestions: 'VARCHAR' });
  const inWords = sql`concat(coalesce(order_number, order_id), ' (', array_to_string(reasons, '; '), ')')`;
  return sql`
    SELECT id, string_agg(${inWords}, ' or ' ORDER BY rank) AS suggestions
    FROM ${await numberedSuggestions(home, run, stored)} GROUP BY id`;
}

/** The rows of the table `breaks`. Nothing for a run of daybook 0.1.0, which had no such table. */
export function breakRowCount(home: Home, run: Run): number | undefined {
  const { summary, lastDecision } = storedBreaks(home, run.id).facts;
  if (lastDecision === undefined) return undefined;
  return STANDINGS.reduce((rows, standing) => rows + (summary[standing] ?? 0), 0);
}

/**
 * The table `breaks`: those that stood at the cutoff, the open ones first. Unless told otherwise, it has the decisions
 * that the run knew.
 */
export async function breakRows(home: Home, run: Run, upToDecision?: number): Promise<Relation> {
  const stored = storedBreaks(home, run.id);
  const decided = decisionsInForce(home, run.series, upToDecision ?? stored.facts.lastDecision);
  const standing = sql`
    SELECT *, ${BREAK_ID} AS id, if(standing = 'accepted', ${FACTS}, NULL) AS facts
    FROM ${await triagedIn(home, stored, decided.accepted)} WHERE NOT ${HAS_ENDED}`;
  return sql`
    SELECT id, order_number, kind, currency, amount_minor, since,
      ${ageInDays(BigInt(stored.facts.now.cutoff))}::BIGINT AS age_days, standing, change,
      assignee, follow_up::DATE AS follow_up, note, accepted_by, accepted_reason, account, source, subject, parent_id,
      suggestions, why, waits_for
    FROM ${withSize(await withOrderNumbers(home, run, standing))}
    LEFT JOIN ${notes(decided)} USING (id)
    LEFT JOIN ${latestAcceptances(decided)} USING (id, facts)
    LEFT JOIN ${await suggestionsInWords(home, run)} USING (id)
    ORDER BY list_position(${STANDINGS}, standing), ${LARGEST_FIRST}`;
}
