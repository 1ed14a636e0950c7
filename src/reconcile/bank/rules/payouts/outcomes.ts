import { abs, goSameWay, type Line, type Match, type Payout, total } from './matching.js';

export const DEPOSIT_STATUSES = [
  ...['matched', 'differs', 'credited_twice', 'reversed', 'ambiguous'],
  ...['in_transit', 'waiting', 'missing', 'failed'],
] as const;
export type DepositStatus = (typeof DEPOSIT_STATUSES)[number];

/** What became of the payouts of a match. */
export interface Outcome {
  status: DepositStatus;
  /** What they come to, less what the bank shows. Null where that cannot be told. */
  difference: bigint | null;
}

export const isCertain = ({ by }: Match): boolean => by !== 'ambiguous' && by !== 'outside_window';

export function outcomeOf({ by, payouts, lines }: Match): Outcome {
  const [expected, arrived] = [total(payouts), total(lines)];
  if (by === 'outside_window') return { status: 'missing', difference: null };
  if (by === 'ambiguous') return { status: 'ambiguous', difference: expected - arrived || null };

  if (arrived === 0n || !goSameWay(arrived, expected)) {
    return { status: payouts.every(({ hasFailed }) => hasFailed) ? 'failed' : 'reversed', difference: expected };
  }
  const [{ currency, amount }] = lines as [Line];
  const isRepeated = abs(arrived) > abs(amount) && lines.every((line) => abs(line.amount) === abs(amount));
  // The bank's rate is not known, so a payout that it converted cannot be short.
  if (currency !== (payouts[0] as Payout).currency) {
    return { status: isRepeated ? 'credited_twice' : 'matched', difference: null };
  }
  if (arrived === expected) return { status: 'matched', difference: 0n };
  const isTwice = isRepeated && abs(arrived) > abs(expected);
  return { status: isTwice ? 'credited_twice' : 'differs', difference: expected - arrived };
}
