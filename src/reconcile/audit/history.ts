// A reconciliation's breaks and decisions, as a bundle shows and checks them.
import { type Relation, relationOf, type Schema, sql } from '../../core/sql.js';
import { someOf } from '../../core/words.js';
import type { Session } from '../../duckdb/session.js';
import type { NamedRows } from '../../files/compare.js';
import type { JobHistory } from '../../steps/job-history.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { countBreaks } from '../breaks/count.js';
import { decisionsInForce } from '../breaks/decisions/in-force.js';
import { asLogged, type LoggedDecision } from '../breaks/decisions/log.js';
import { breakRows } from '../breaks/list/table.js';
import { BREAK_ID } from '../breaks/rules/model.js';
import { breaksIn, storedBreaks, triagedIn } from '../breaks/stored.js';
import type { ReconcileSettings } from '../settings.js';

const DIFFERENCES_READ = 1000;

const DECISION_ROW: Schema = {
  decision: 'BIGINT',
  kind: 'VARCHAR',
  about: 'VARCHAR',
  decided_by: 'VARCHAR',
  decided_at: 'VARCHAR',
  reason: 'VARCHAR',
  undone_by: 'BIGINT',
  details: 'VARCHAR',
  run: 'VARCHAR',
  seal: 'VARCHAR',
};

function decisionRows(log: readonly LoggedDecision[]): Relation {
  const rows = log.map(({ decision, kind, id, by, at, reason, undoneBy, run, seal, ...details }) => ({
    ...{ decision, kind, reason, run, seal },
    about: id,
    decided_by: by,
    decided_at: at,
    undone_by: undoneBy,
    details: JSON.stringify(details),
  }));
  return sql`FROM ${relationOf(DECISION_ROW, rows)} ORDER BY decision`;
}

async function tables(home: Home, session: Session, run: Run): Promise<NamedRows[]> {
  const log = asLogged(home.decisions.list({ series: run.series }));
  const breaks = await breakRows(home, run, log.at(-1)?.decision ?? 0);
  const count = await session.count(breaks);
  return [
    { name: 'breaks', rows: breaks, count },
    { name: 'decisions', rows: decisionRows(log), count: log.length },
  ];
}

/** History decides how a break stands, but not whether there is one. Newer rules may find others. */
async function otherBreaks(home: Home, session: Session, sealed: Run, fresh: Run): Promise<string[]> {
  if (Object.entries(fresh.rules).some(([step, version]) => (sealed.rules[step] ?? version) !== version)) return [];
  const factsOf = async ({ id }: Run): Promise<Relation> =>
    sql`SELECT ${BREAK_ID} AS id, kind, currency, amount_minor FROM ${await breaksIn(home, storedBreaks(home, id))}`;
  const [stated, found] = [await factsOf(sealed), await factsOf(fresh)];
  const differing = await session.all<{ id: string }>(sql`
    SELECT DISTINCT id FROM ((FROM ${stated} EXCEPT FROM ${found}) UNION ALL (FROM ${found} EXCEPT FROM ${stated}))
    ORDER BY id LIMIT ${DIFFERENCES_READ}`);
  const ids = someOf(differing.map(({ id }) => id));
  return differing.length > 0 ? [`the sealed breaks are not those that the evidence gives: ${ids}`] : [];
}

async function missingDecisions(home: Home, session: Session, run: Run): Promise<string[]> {
  const stored = storedBreaks(home, run.id);
  const { lastDecision, summary, now } = stored.facts;
  // A run of daybook 0.1.0 did not record which decisions it knew.
  if (lastDecision === undefined) return [];
  const log = new Set([0, ...home.decisions.list({ series: run.series }).map(({ position }) => position)]);
  const { accepted } = decisionsInForce(home, run.series, lastDecision);
  const tally = await countBreaks(session, await triagedIn(home, stored, accepted), BigInt(now.cutoff));
  const known = [lastDecision, (run.request.settings as ReconcileSettings).lastDecision ?? 0];
  const isWhole = known.every((position) => log.has(position)) && tally.accepted === summary.accepted;
  return isWhole ? [] : [`a decision that run ${run.id} rests on is missing`];
}

export const reconciliationHistory: JobHistory = {
  steps: ['breaks', 'feeds'],
  tableNames: ['breaks', 'decisions'],
  tables,
  contradictions: async (home, session, { sealed, fresh }) => [
    ...(await otherBreaks(home, session, sealed, fresh)),
    ...(await missingDecisions(home, session, sealed)),
  ],
};
