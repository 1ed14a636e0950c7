import { formatMoney } from '../../core/currencies.js';
import { counted } from '../../core/words.js';
import type { Home } from '../../store/home.js';
import { wordsOf } from './catalogue.js';
import type { NamedBreak } from './rules/tally.js';
import { breakSummary, restatementOf } from './stored.js';

// With these limits, an alert fits Discord's 2,000 characters.
const MAX_RESTATEMENT_CHARACTERS = 700;
const MAX_ID_CHARACTERS = 100;

function describeBreak({ kind, subject, orderNumber, currency, amount, records }: NamedBreak): string {
  const money = currency && amount ? `, ${formatMoney(BigInt(amount), currency)} ${currency}` : '';
  const missing = records ? ` in ${counted(records, 'record')}` : '';
  return `- ${(orderNumber ?? subject).replace(/\s+/g, ' ').slice(0, MAX_ID_CHARACTERS)}: ${wordsOf(kind).title}${money}${missing}`;
}

export function breakAlert(home: Home, { job, day, run }: Record<'job' | 'day' | 'run', string>): string | undefined {
  const breaks = breakSummary(home, run);
  // How the run differs from what was reported for its day before.
  const restatement = restatementOf(home, run)?.slice(0, MAX_RESTATEMENT_CHARACTERS).toWellFormed();
  if (breaks.new === 0) return restatement ? `${job} has changed its result for ${day}.\n${restatement}` : undefined;
  const lines = [
    `${job} has, for ${day}, ${counted(breaks.new, 'new break')} (${breaks.open} open in all).`,
    ...breaks.largestNew.map(describeBreak),
    ...(breaks.gone > 0 ? [`Gone from the inputs, and not resolved: ${counted(breaks.gone, 'break')}.`] : []),
    ...(restatement ? [restatement] : []),
    `To list them: daybook breaks ${run} --change new`,
  ];
  return lines.join('\n');
}
