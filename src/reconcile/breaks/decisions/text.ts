import { formatMoney } from '../../../core/currencies.js';
import type { DecidedOrder } from '../../../store/decisions.js';
import type { LoggedDecision } from './log.js';

/** An order as a person knows it, with the amount that it was given. */
function describeOrder({ order, orderNumber, amount }: DecidedOrder, currency: string): string {
  const name = orderNumber ?? order;
  return amount === undefined ? name : `${name} (${formatMoney(BigInt(amount), currency)} ${currency})`;
}

/** What a match, a rejection, a choice or a bank rule says, such as "is for #1001 and #1002". Nothing for another kind. */
export function verdictOf(decision: LoggedDecision): string | undefined {
  const orders = ((decision.orders ?? []) as DecidedOrder[]).map((each) => describeOrder(each, `${decision.currency}`));
  if (decision.kind === 'match') return `is for ${orders.join(' and ')}`;
  if (decision.kind === 'reject') return `is not for ${orders.join(' or ')}`;
  if (decision.kind === 'bank_rule') return `labels the bank's lines that have this text as ${decision.label}`;
  return decision.kind === 'choose' ? `counts as ${decision.chosen}` : undefined;
}

/** A decision that bears on a break. */
export interface BreakDecision extends LoggedDecision {
  /** It was made after the run began, so it changes the break only from the job's next run on. */
  isPending: boolean;
}

const UNLINKED_KINDS = ['missing_order', 'unexplained_credit'];

/** What a person must know about the decisions on a break that is still listed. Nothing, if it is simply open. */
export function describeDecided({ kind, decisions }: { kind: string; decisions: readonly BreakDecision[] }): string {
  const pending = decisions.findLast(({ isPending }) => isPending);
  if (pending) return `decided by ${pending.by}, and waits for the next run`;
  const match = UNLINKED_KINDS.includes(kind) && decisions.find((each) => each.kind === 'match');
  if (match) return `the match that ${match.by} made no longer fits the files`;
  const choice = kind === 'conflicting_id' && decisions.find((each) => each.kind === 'choose');
  return choice ? `the versions have changed since ${choice.by} chose one` : '';
}
