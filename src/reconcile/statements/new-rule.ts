// A bank rule that a person makes while looking at a statement. It is a decision, and so belongs to the job.
import { badOption } from '../../core/errors.js';
import { sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { isOfKind } from '../../store/decisions.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { labelOf } from '../bank/rules/labels.js';
import { refusal } from '../breaks/deciding/payments.js';
import { inputsInForce } from '../breaks/decisions/inputs.js';
import { asLogged, type LoggedDecision } from '../breaks/decisions/log.js';
import type { ReconcileSettings } from '../settings.js';
import type { StatementLine } from './lines.js';
import { noStatement, placedStatements } from './list.js';
import { textsOf } from './texts.js';

type Reconciliation = Run<ReconcileSettings>;

type CoveredLine = Pick<StatementLine, 'id' | 'bookedOn' | 'payer' | 'text' | 'currency' | 'amount' | 'status'>;

/** What a rule would do to a run's lines. */
export interface RuleEffect {
  /** The lines that it would label, by the status that they have now. */
  totals: { status: string; currency: string; lines: number; amount: bigint }[];
  /** The first of them. Customers' payments lead, since those would leave their orders. */
  lines: CoveredLine[];
}

export interface BankRule {
  text: string;
  label: string;
  /** Null for a rule of the job's settings. */
  decision: LoggedDecision | null;
}

const LINES_SHOWN = 8;

/** The rules that the job's next run will have, if it has this run's settings. */
export function bankRulesOf(home: Home, { series, request }: Reconciliation): BankRule[] {
  const given = Object.entries(request.settings.bankRules ?? {}).map(([text, label]) => ({
    text,
    label,
    decision: null,
  }));
  const decided = inputsInForce(home, series)
    .filter((decision) => isOfKind(decision, 'bank_rule'))
    .map((decision) => {
      const { text, label } = decision.details;
      return { text, label, decision: asLogged([decision])[0] ?? null };
    });
  return [...new Map([...given, ...decided].map((rule): [string, BankRule] => [rule.text, rule])).values()];
}

/** A blank text would fit every line, and so hide every credit. */
function filled(what: string, given: string): string {
  if (given.trim() === '') throw badOption(`the rule has no ${what}`, 'Give a text that the line has, and a label.');
  return given.trim();
}

async function linesCovered(home: Home, run: Reconciliation, session: Session, text: string): Promise<CoveredLine[]> {
  const placed = await placedStatements(home, run, session);
  if (!placed) throw noStatement(`run ${run.id} has no bank statement`);
  const files = await session.all<{ position: number }>(
    sql`SELECT DISTINCT file_position::INTEGER AS position FROM ${placed.statements}`,
  );
  if (files.length === 0) return [];
  const positions = files.map(({ position }) => position);
  // Each rule is labelled with its own text here, which tells whether the new one is the rule that decides.
  const rules = Object.fromEntries([...bankRulesOf(home, run).map((rule) => rule.text), text].map((key) => [key, key]));
  return session.all<CoveredLine>(sql`
    SELECT line_id AS id, booked_on::VARCHAR AS "bookedOn", payer, text, currency, amount_minor AS amount, status
    FROM ${placed.lines} JOIN ${await textsOf(home, run, session, positions)} USING (file_position, record_number)
    WHERE is_counted AND status NOT IN ('payout', 'possible_payout', 'after_cutoff')
      AND ${labelOf(sql`whole_line`, rules)} = ${text}
    ORDER BY status <> 'customer_payment', booked_on, line_id`);
}

export async function effectOfRule(
  home: Home,
  run: Reconciliation,
  session: Session,
  text: string,
): Promise<RuleEffect> {
  const lines = await linesCovered(home, run, session, filled('text', text));
  const totals = new Map<string, RuleEffect['totals'][number]>();
  for (const { status, currency, amount } of lines) {
    const total = totals.get(status + currency) ?? { status, currency, lines: 0, amount: 0n };
    totals.set(status + currency, { ...total, lines: total.lines + 1, amount: total.amount + amount });
  }
  return { totals: [...totals.values()], lines: lines.slice(0, LINES_SHOWN) };
}

export interface NewRule {
  text: string;
  label: string;
  by: string;
  reason: string;
}

/** Records a rule, with the unexplained lines that it covers, whose breaks are then decided. */
export async function addBankRule(
  home: Home,
  run: Reconciliation,
  session: Session,
  { by, reason, ...given }: NewRule,
): Promise<LoggedDecision> {
  const [text, label] = [filled('text', given.text), filled('label', given.label)];
  const covered = await linesCovered(home, run, session, text);
  if (covered.length === 0) {
    const remedy = 'Give a text as a line has it. No rule takes a payout, or a line of a rule with a longer text.';
    throw refusal('idle_rule', `a rule for "${text}" would cover no line`, remedy);
  }
  const lines = covered.filter(({ status }) => status === 'unexplained').map(({ id }) => id);
  const decision = { subject: `rule:${text}`, details: { text, label, lines }, series: run.series, run: run.id };
  return asLogged(home.decisions.addAll([{ kind: 'bank_rule', ...decision, by, reason }]))[0] as LoggedDecision;
}
