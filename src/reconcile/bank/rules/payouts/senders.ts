import { groupedBy } from '../../../../core/groups.js';
import { isInWindow, type Line, type Matching, moneyKey } from './matching.js';

/**
 * A shop can choose the text of its payouts. So a sender is taken for a processor if it has quoted one of its payouts,
 * or if most of what it sent has the amounts of its payouts, and those are not all one amount.
 */
export function learnSenders({ payouts, lines }: Matching): void {
  const byAmount = groupedBy(payouts, (payout) => (payout.hasFailed ? [] : [moneyKey(payout)]));
  const first = payouts.reduce((day, { earliest }) => Math.min(day, earliest), Infinity);
  const last = payouts.reduce((day, { expectedBy }) => Math.max(day, expectedBy), -Infinity);
  const processorsFitting = (line: Line): string[] => {
    const fitting = (byAmount.get(moneyKey(line)) ?? []).filter((payout) => isInWindow(payout, line));
    return [...new Set(fitting.map(({ processor }) => processor))];
  };

  const unnamed = lines.filter(({ processors }) => processors.length === 0);
  for (const sent of groupedBy(unnamed, ({ sender }) => (sender === null ? [] : [sender])).values()) {
    const credits = sent.filter(({ day, amount }) => amount > 0n && first <= day && day <= last);
    const byAmounts = [...groupedBy(credits, processorsFitting)]
      .filter(([, fitting]) => 2 * fitting.length >= credits.length && new Set(fitting.map(moneyKey)).size > 1)
      .map(([processor]) => processor);
    const byQuotes = sent.flatMap(({ quoted }) => quoted.map(({ processor }) => processor));
    const known = [...new Set([...byQuotes, ...byAmounts])];
    for (const line of sent) line.processors = known;
  }
  for (const line of lines) {
    line.processors = [...new Set([...line.processors, ...line.quoted.map(({ processor }) => processor)])];
  }
}
