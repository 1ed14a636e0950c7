import type { IdAlphabet } from '../../files/read/values/ids.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Total } from '../rules/totals.js';

export const NO_USABLE_ORDERS =
  'Every order was left out, so nothing was reconciled. The exceptions say why, and "daybook inspect" shows how a ' +
  'file of orders is read.';

/**
 * Whether there are orders and all are faulty, which must not pass for a quiet month. For files that are held to the
 * contract, that is a result like any other.
 */
export function hasNoUsableOrders(totals: readonly Total[], files: readonly Checkpoint[]): boolean {
  const lines = totals.filter(({ source, records }) => source === 'order' && records > 0n);
  const isFault = ({ topic, label }: Total): boolean => topic === 'exceptions' && !label.startsWith('not_yet_');
  const isLenient = ({ tables, facts }: Checkpoint): boolean =>
    'order' in tables && (facts as { alphabet?: IdAlphabet }).alphabet !== 'contract';
  return lines.length > 0 && lines.every(isFault) && files.some(isLenient);
}
