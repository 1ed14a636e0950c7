import type { JSX } from 'preact';
import { sumOf } from '../../../core/sums.js';
import { STANDING_TITLES } from '../../../reconcile/breaks/catalogue.js';
import type { StatementPart, StatementSummary } from '../../../reconcile/statements/list.js';
import type { Wire } from '../../api.js';
import { Amount, Grid } from '../../parts/grid.js';
import { Card } from '../../parts/layout.js';
import { count, money, words } from '../../words.js';

export type Statement = Wire<StatementSummary>;

const PLACES: Record<string, string> = {
  payout: 'Payout',
  possible_payout: 'Possible payout',
  customer_payment: 'Customer payment',
  rule: 'Rule',
  other_debit: 'Other debit',
  unexplained: 'Unexplained',
  after_cutoff: 'After the cutoff',
};

/** Where a line ended, such as "Payout: Stripe". A rule's label is the user's, and stays as it was typed. */
export function placeOf({ status, name, standing }: Pick<StatementPart, 'status' | 'name' | 'standing'>): string {
  if (standing && standing !== 'open') return STANDING_TITLES[standing];
  const place = PLACES[status] ?? words(status);
  return name === null ? place : `${place}: ${status === 'rule' ? name : words(name)}`;
}

export const unexplainedIn = ({ parts }: Statement): number =>
  parts.find(({ standing }) => standing === 'open')?.lines ?? 0;

export function periodOf({ firstDay, lastDay }: Statement): string {
  if (firstDay === null || lastDay === null) return 'No dates';
  return firstDay === lastDay ? firstDay : `${firstDay} to ${lastDay}`;
}

interface Step {
  title: string;
  lines: number | null;
  amount: string | null;
  isFlagged?: boolean;
}

function verdictOn({ unlisted, currency, opening, closing }: Statement): [tone: string, text: string] {
  if (unlisted === '0') return ['good', 'The lines lead from the opening balance to the closing one'];
  if (unlisted !== null)
    return ['bad', `The balance moved by ${money(unlisted, currency)} ${currency} that no line lists`];
  const missing =
    opening === null && closing === null ? 'balances' : `${opening === null ? 'opening' : 'closing'} balance`;
  return ['', `The file states no ${missing}, so nothing shows that its lines are complete`];
}

/** From the opening balance to the closing one, by where the lines ended. */
export function RollForward({ statement }: { statement: Statement }): JSX.Element {
  const { account, currency, file, kind, opening, closing, unlisted, parts } = statement;
  const [tone, verdict] = verdictOn(statement);
  const steps: Step[] = [
    ...(opening === null ? [] : [{ title: 'Opening balance', lines: null, amount: opening }]),
    ...parts.map((part) => ({ ...part, title: placeOf(part), isFlagged: part.standing === 'open' })),
    ...(unlisted && unlisted !== '0' ? [{ title: 'In no line', lines: null, amount: unlisted, isFlagged: true }] : []),
  ];
  const moved = String(sumOf(parts.map(({ amount }) => BigInt(amount))));
  const lines = parts.reduce((sum, part) => sum + part.lines, 0);
  const total: Step =
    unlisted === null
      ? { title: 'All lines', lines, amount: moved }
      : { title: 'Closing balance', lines, amount: closing };
  const source = [file, kind !== 'final' && `${kind}, not final`].filter(Boolean).join(', ');
  return (
    <Card title={`${account ?? 'Account'} in ${currency}`} about={`${periodOf(statement)}, from ${source}`}>
      <p class={`notice ${tone}`}>
        {verdict}.{unlisted === null && closing !== null && ` It closes at ${money(closing, currency)} ${currency}.`}
      </p>
      <Grid
        label="From opening to closing balance"
        rows={steps}
        total={total}
        columns={[
          {
            title: 'Where',
            kind: 'prose',
            cell: (step) => <span class={step.isFlagged ? 'flagged' : ''}>{step.title}</span>,
          },
          { title: 'Lines', kind: 'figure', cell: (step) => (step.lines === null ? '' : count(step.lines)) },
          { title: currency, kind: 'amount', cell: (step) => <Amount minor={step.amount} currency={currency} /> },
        ]}
      />
    </Card>
  );
}
