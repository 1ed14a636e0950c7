// The matches as tables.
import type { DayNumber } from '../../../../core/days.js';
import { groupedBy } from '../../../../core/groups.js';
import { type Relation, relationOf, sql } from '../../../../core/sql.js';
import type { Coverage } from '../coverage.js';
import { dateOf } from '../days.js';
import { type Line, type Match, type Matching, type Payout, total } from './matching.js';
import { type DepositStatus, isCertain, outcomeOf } from './outcomes.js';

const DEPOSIT = {
  number: 'INTEGER',
  expectedBy: 'INTEGER',
  status: 'VARCHAR',
  matched_by: 'VARCHAR',
  candidates: 'BIGINT',
  credit_id: 'VARCHAR',
  creditedOn: 'INTEGER',
  credited_currency: 'VARCHAR',
  credited_minor: 'BIGINT',
  difference_minor: 'BIGINT',
};

/** Payouts that share a match share its cause. So the last holds the whole difference, and the others none. */
function depositOf(payout: Payout, match: Match): object {
  const { status, difference } = outcomeOf(match);
  const isLast = payout === match.payouts.at(-1);
  const own = isLast || (difference === null && status === 'matched') ? difference : 0n;
  const found = { status, candidates: match.lines.length, difference_minor: own };
  if (!isCertain(match)) return found;

  const [line] = match.lines as [Line];
  const isWhole = match.payouts.length === 1 || line.currency !== payout.currency;
  return {
    ...found,
    matched_by: match.by,
    credit_id: line.id,
    creditedOn: line.day,
    credited_currency: line.currency,
    credited_minor: isWhole ? total(match.lines) : payout.amount - (own ?? 0n),
  };
}

/** The table `deposits`. `payouts` is the numbered relation, and `today` the day in which the cutoff lies. */
export function deposits(payouts: Relation, matching: Matching, coverage: Coverage, today: DayNumber): Relation {
  const routeOf = ({ processor, currency }: Payout): string => `${processor} ${currency}`;
  const arrived = groupedBy(matching.matches.filter(isCertain), (match) => [routeOf(match.payouts[0] as Payout)]);
  const accounts = new Map(
    [...arrived].map(([route, matches]) => [route, new Set(matches.map(({ lines }) => (lines[0] as Line).account))]),
  );
  const statusWithoutLine = (payout: Payout): DepositStatus => {
    if (payout.hasFailed) return 'failed';
    if (payout.expectedBy >= today) return 'in_transit';
    return coverage.covers(payout, accounts.get(routeOf(payout))) ? 'missing' : 'waiting';
  };
  const rows = matching.payouts.map((payout) => {
    const match = matching.matchOf(payout);
    const found = match ? depositOf(payout, match) : { status: statusWithoutLine(payout), candidates: 0 };
    return { number: payout.number, expectedBy: payout.expectedBy, ...found };
  });
  return sql`
    SELECT processor, account, payout_id, reference, currency, amount_minor, due_on, ${dateOf(sql`"expectedBy"`)} AS expected_by,
      status, matched_by, candidates, credit_id, ${dateOf(sql`"creditedOn"`)} AS credited_on, credited_currency,
      credited_minor, difference_minor
    FROM ${payouts} JOIN ${relationOf(DEPOSIT, rows)} USING (number)`;
}

const MATCH = { numbers: 'INTEGER[]', line_ids: 'VARCHAR[]', status: 'VARCHAR', matched_by: 'VARCHAR' };

/** A row for each line that a payout claims, with all the `payout_ids` of its match. */
export function payoutLines(payouts: Relation, { matches }: Matching): Relation {
  const rows = matches.map((match) => ({
    numbers: match.payouts.map(({ number }) => number),
    line_ids: match.lines.map(({ id }) => id),
    status: isCertain(match) ? 'payout' : 'possible_payout',
    matched_by: isCertain(match) ? match.by : null,
  }));
  return sql`
    WITH match AS MATERIALIZED (SELECT *, numbers[1] AS first_number FROM ${relationOf(MATCH, rows)}),
    named AS (
      SELECT first_number, arg_min(processor, number) AS processor, list(payout_id ORDER BY number) AS payout_ids
      FROM (SELECT first_number, unnest(numbers) AS number FROM match) JOIN ${payouts} USING (number) GROUP BY first_number
    )
    SELECT unnest(line_ids) AS line_id, status, processor, payout_ids, matched_by FROM match JOIN named USING (first_number)`;
}
