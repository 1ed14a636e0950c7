import type { Session } from '../../duckdb/session.js';
import { reconciliationIn } from '../../library/breaks/list.js';
import { whoDecides } from '../../library/decider.js';
import type { ReconcileSettings } from '../../reconcile/settings.js';
import { type LineRequest, linesOf } from '../../reconcile/statements/lines.js';
import { type StatementSummary, statementsOf } from '../../reconcile/statements/list.js';
import { addBankRule, type BankRule, bankRulesOf, effectOfRule } from '../../reconcile/statements/new-rule.js';
import { textOfLine } from '../../reconcile/statements/texts.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';

export interface BankOverview {
  statements: StatementSummary[];
  rules: BankRule[];
}

type Work<Request, Result> = (home: Home, run: Run<ReconcileSettings>, session: Session, request: Request) => Result;

/** A task that reads one reconciliation. */
const onRun =
  <Request, Result>(work: Work<Request, Promise<Result>>) =>
  async (
    { home, signal }: { home: Home; signal: AbortSignal },
    request: Request & { run: string },
  ): Promise<Result> => {
    const run = await reconciliationIn(home, { run: request.run, signal });
    return home.tables.withSession((session) => work(home, run, session, request), signal);
  };

export const BANK_TASKS = {
  statements: onRun<unknown, BankOverview>(async (home, run, session) => ({
    statements: await statementsOf(home, run, session),
    rules: bankRulesOf(home, run),
  })),
  statementLines: onRun((home, run, session, request: LineRequest) => linesOf(home, run, session, request)),
  lineText: onRun((home, run, session, { id }: { id: string }) => textOfLine(home, run, session, id)),
  ruleEffect: onRun((home, run, session, { text }: { text: string }) => effectOfRule(home, run, session, text)),
  addBankRule: onRun((home, run, session, rule: { text: string; label: string; reason: string; by?: string }) =>
    addBankRule(home, run, session, { ...rule, by: whoDecides(rule) }),
  ),
};
