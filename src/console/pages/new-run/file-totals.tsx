import type { JSX } from 'preact';
import { plural } from '../../../core/words.js';
import { Amount, Grid } from '../../parts/grid.js';
import { Notices } from '../../parts/states.js';
import { capitalized, count, words } from '../../words.js';
import type { Preview } from './previews.js';

type Reading = NonNullable<Preview['read']>;

/** In the order in which they are shown. */
const MONEY_KINDS: Record<string, string> = {
  order: 'Orders',
  capture: 'Payments',
  capture_reversal: 'Payments reversed',
  refund: 'Refunds',
  refund_reversal: 'Refunds reversed',
  deducted_fee: 'Fees taken from these',
  fee: 'Other fees',
  dispute: 'Disputes',
  dispute_reversal: 'Disputes won',
  payout: 'Payouts',
  payout_reversal: 'Payouts returned',
  bank_credit: 'Money in',
  bank_debit: 'Money out',
};

/** Rows of these kinds are read as negative. The table names the direction, and shows the size. */
const OUTGOING = ['fee', 'dispute', 'payout', 'bank_debit'];

const sizeOf = ({ kind, amountMinor }: Reading['totals'][number]): string | null =>
  amountMinor !== null && OUTGOING.includes(kind) ? String(-BigInt(amountMinor)) : amountMinor;

const REASONS: Record<string, string> = {
  invalid_id: 'an ID is missing or cannot be used',
  invalid_currency: 'the currency is not a code such as EUR',
  invalid_amount: 'the amount is missing, negative or cannot be read',
  invalid_timestamp: 'the date is missing or cannot be read',
  unknown_kind: 'the type or status is not known',
};

function warningsOf({ refused, unreadable, notices }: Reading): string[] {
  return [
    ...refused.map(({ rows, reason, line }) => {
      const place = line === null ? '' : ` ${rows === '1' ? 'It' : 'The first'} is on line ${line}.`;
      return `${plural(Number(rows), 'row')} will be left out, because ${REASONS[reason] ?? words(reason)}.${place}`;
    }),
    ...unreadable.map(
      ({ column, cells, example, line, expected }) =>
        `${plural(cells, 'cell')} of "${column}" cannot be read, such as "${example}" on line ${line}; expected ${expected}.`,
    ),
    ...notices.map((notice) => `${capitalized(notice)}.`),
  ];
}

/** The counts and totals of a file, as a run will read it. */
export function FileTotals({ name, read }: { name: string; read: Reading }): JSX.Element {
  const totals = Object.keys(MONEY_KINDS).flatMap((kind) => read.totals.filter((total) => total.kind === kind));
  return (
    <>
      {totals.length > 0 && (
        <div class="file-totals">
          <Grid
            label={`Totals of ${name}`}
            rows={totals}
            columns={[
              { title: 'Read as', cell: ({ kind }) => MONEY_KINDS[kind] },
              { title: 'Rows', kind: 'figure', cell: ({ rows }) => count(rows) },
              {
                title: 'Total',
                kind: 'amount',
                // A statement that names no currency is read with two decimals.
                cell: (total) => <Amount minor={sizeOf(total)} currency={total.currency ?? ''} />,
              },
              { title: 'Currency', cell: ({ currency }) => currency },
            ]}
          />
        </div>
      )}
      <Notices notices={warningsOf(read)} />
    </>
  );
}
