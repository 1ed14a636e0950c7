import { type Relation, sql, timestamp, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Origin } from '../../steps/origin.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { bankOf } from '../bank/stored.js';
import type { DepositRow, SettlementRow } from '../rows.js';
import { DESTINATIONS } from '../rules/exports/entries.js';
import type { ReconcileSettings } from '../settings.js';
import { movements } from '../settlement/rules/movements.js';
import { settlementTable } from '../settlement/stored.js';
import { parsedFiles } from '../stored/deliveries.js';
import { reportsAmong } from '../stored/reports.js';
import { MAX_DELIVERIES } from './family.js';
import { type Fate, fate } from './fates.js';
import { type Place, readRows, Sources } from './origins.js';
import { batchRuleOf, depositRuleOf } from './wording.js';

/** What one row of an export did to the processor's balance. */
export interface MovementEntry extends Fate, Origin {
  kind: string;
  record_id: string | null;
  posted_at: string | null;
  currency: string | null;
  gross_minor: bigint | null;
  fee_minor: bigint | null;
  net_minor: bigint | null;
}

/** The lines of a bank statement: those that were matched, or else each that has the payout's amount. */
export interface BankLine extends Origin {
  day: string;
  currency: string;
  amount_minor: bigint;
  matched: boolean;
}

export interface PayoutStory {
  /** In the order in which they were posted. */
  timeline: MovementEntry[];
  batches: (SettlementRow & { rule: string })[];
  deposits: (DepositRow & { rule: string })[];
  bank: BankLine[];
  /** Whether some rows are not listed. The sums are always whole. */
  truncated: boolean;
}

/** The story of a payout or batch: the rows that it settles, its sums, and what the bank shows. */
export async function payoutStoryOf(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  id: string,
): Promise<PayoutStory | undefined> {
  const [settlement, deposited] = [
    await settlementTable(home, run.id, 'settlement'),
    await settlementTable(home, run.id, 'deposits'),
  ];
  if (!settlement) return undefined;
  const itsDeposits = deposited && sql`FROM ${deposited} WHERE payout_id = ${id}`;
  const batches = await readRows<SettlementRow>(session, sql`FROM ${settlement} WHERE payout_id = ${id}`);
  const deposits = itsDeposits ? await readRows<DepositRow>(session, itsDeposits) : [];

  const sources = new Sources(home, run);
  const rows = await readRows<Movement>(session, await movementsOf(home, run, session, sources, id));
  if (rows.length + batches.length + deposits.length === 0) return undefined;
  const entries = rows
    .slice(0, MAX_DELIVERIES)
    .map(({ reason, ...row }) => ({ ...row, ...(reason ? fate('left_out', reason) : fate('counted', 'settled')) }));
  const listed = itsDeposits && deposits.length > 0 && (await listedLines(home, run.id, session, sources, itsDeposits));
  const bank = listed ? await readRows<BankRow>(session, bankLines(listed, itsDeposits)) : [];
  return {
    timeline: await sources.withOrigins(entries, session.signal),
    batches: batches.map((batch) => ({ ...batch, rule: batchRuleOf(batch.status) })),
    deposits: deposits.map((deposit) => ({ ...deposit, rule: depositRuleOf(deposit) })),
    bank: await sources.withOrigins(bank, session.signal),
    truncated: rows.length > MAX_DELIVERIES,
  };
}

type Movement = Omit<MovementEntry, keyof Fate | keyof Origin> & Place & { reason: string | null };
type BankRow = Omit<BankLine, keyof Origin> & Place;

async function movementsOf(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  sources: Sources,
  id: string,
): Promise<Relation> {
  const tables = [];
  for (const table of DESTINATIONS) tables.push(await sources.entries(table));
  const entries = unionAll(tables);
  const isIts = sql`(batch = ${id} OR kind = 'payout' AND record_id = ${id})`;
  const own = await session.materialize(sql`FROM ${entries} WHERE ${isIts}`);
  const cutoff = BigInt(run.request.settings.cutoff);
  if (!(await session.hasRows(own))) return sql`FROM ${own}`;

  // Which of several listings counts is decided among all that share a name, whatever batch each gives.
  const rivals = await session.materialize(sql`
    FROM ${own} UNION FROM ${entries} SEMI JOIN ${own} USING (alias) UNION FROM ${entries} SEMI JOIN ${own} USING (record_id)`);
  const reports = reportsAmong(parsedFiles(home, run.id));
  const place = sql`(file_position, record_number, kind)`;
  const judged = sql`
    SELECT kind, record_id, posted_at, settled_currency AS currency, gross_minor, fee_minor, net_minor,
      file_position, record_number,
      CASE
        WHEN ${place} IN (SELECT ${place} FROM ${movements(rivals, reports, cutoff)} WHERE ${isIts}) THEN NULL
        WHEN received_at >= ${timestamp(cutoff)} THEN 'not_yet_received'
        WHEN posted_at >= ${timestamp(cutoff)}   THEN 'not_yet_posted'
        ELSE coalesce(fault, state, 'listed_again')
      END AS reason
    FROM ${own} WHERE fault IS NOT NULL OR coalesce(gross_minor, net_minor) IS NOT NULL`;
  // A long batch is cut among its sales, which are what makes it long.
  const first = sql`
    FROM ${judged} ORDER BY kind = 'capture', posted_at, file_position, record_number LIMIT ${MAX_DELIVERIES + 1}`;
  return sql`FROM ${first} ORDER BY posted_at, file_position, record_number`;
}

/** Each place where a statement lists a line, with the `payout_ids` of its match and whether that is certain. */
async function listedLines(home: Home, run: string, session: Session, sources: Sources, deposits: Relation) {
  const payoutLines = await settlementTable(home, run, 'payout_lines');
  // daybook 0.1.0 stored only credits, and matched each to one payout.
  if (!payoutLines) {
    return sql`
      SELECT credit.*, [payout_id] AS payout_ids, payout_id IS NOT NULL AS is_certain
      FROM ${await sources.credits()} AS credit LEFT JOIN ${deposits} USING (credit_id)`;
  }
  const { listings } = await bankOf(home, session, parsedFiles(home, run));
  return sql`
    SELECT *, booked_on AS day, status = 'payout' AS is_certain FROM ${listings} LEFT JOIN ${payoutLines} USING (line_id)`;
}

const bankLines = (listed: Relation, deposits: Relation): Relation => sql`
  SELECT DISTINCT day::VARCHAR AS day, line.currency, line.amount_minor,
    (is_certain AND list_contains(payout_ids, payout_id)) IS TRUE AS matched, file_position, record_number
  FROM ${listed} AS line JOIN ${deposits} AS deposit
    ON list_contains(payout_ids, payout_id)
      OR deposit.credit_id IS NULL AND line.currency = deposit.currency AND line.amount_minor = deposit.amount_minor
  ORDER BY day, file_position, record_number LIMIT ${MAX_DELIVERIES}`;
