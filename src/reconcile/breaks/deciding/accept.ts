import { InputError } from '../../../core/errors.js';
import { asAcceptance } from '../../../store/acceptances.js';
import { type Decision, isOfKind } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';
import { acceptanceOf, type Break } from '../list/queries.js';
import { minorUnitsOf } from '../rules/model.js';
import { type Ruling, recordRuling } from './record.js';
import { countAndTotal, totalOf } from './total.js';

/** What the person believes to be accepting. */
export interface Expected {
  count?: number | undefined;
  /** By currency, in major units. */
  total?: Record<string, string> | undefined;
}

function isAsExpected(breaks: readonly Break[], { count = breaks.length, total }: Expected): boolean {
  if (count !== breaks.length) return false;
  if (!total) return true;
  const sums = totalOf(breaks);
  const stated = Object.entries(total).map(([code, amount]) => [code.toUpperCase(), amount] as const);
  return stated.length === sums.size && stated.every(([code, amount]) => minorUnitsOf(amount, code) === sums.get(code));
}

/** Whether a match or a choice is about to end the break. A rejection leaves it to be dealt with. */
const awaitsRun = ({ decisions }: Break, { kind, position }: Decision): boolean =>
  kind !== 'reject' && decisions.some(({ decision, isPending }) => isPending && decision === position);

type Accepting = Pick<Ruling<'accept'>, 'run' | 'breaks' | 'by' | 'reason' | 'lastDecision'> &
  Expected & { account?: string | undefined };

/** Gives the breaks as they stand afterwards. */
export function accept(home: Home, { account, count, total, ...ruling }: Accepting): Break[] {
  const { breaks } = ruling;
  if (!isAsExpected(breaks, { count, total })) {
    const problem = `this would accept ${countAndTotal(breaks)}, which is not what was stated`;
    const remedy = 'Nothing was accepted. "daybook breaks" with the same filter lists them.';
    throw new InputError({ code: 'not_as_stated', problem, remedy });
  }
  const entries = recordRuling(home, {
    ...ruling,
    kind: 'accept',
    detailsOf: ({ facts }) => (account === undefined ? { facts } : { facts, account }),
    isSettledBy: (earlier, each) =>
      isOfKind(earlier, 'accept') ? earlier.details.facts === each.facts : awaitsRun(each, earlier),
  });
  const acceptances = entries.map((entry) => acceptanceOf(asAcceptance(entry)));
  return breaks.map((each, index) => ({ ...each, standing: 'accepted', acceptance: acceptances[index] ?? null }));
}
