import { calendarOf, isBusinessDay } from '../../../core/calendars.js';
import type { DayNumber } from '../../../core/days.js';
import { groupedBy } from '../../../core/groups.js';
import type { Gap } from './gaps/gap.js';
import type { Statement } from './statements.js';

/** Days for which an account's statements list every line. */
interface Stretch {
  account: string | null;
  currency: string;
  firstDay: DayNumber;
  lastDay: DayNumber;
}

/** An account can be quiet for this long between one table's last line and the next one's first. */
export const QUIET_DAYS = 7;

function followsOn(earlier: Statement, later: Statement): boolean {
  if (earlier.closing !== null && later.opening !== null) return earlier.closing === later.opening;
  return !(earlier.statesItsDays && later.statesItsDays) && later.firstDay - earlier.lastDay <= QUIET_DAYS;
}

function stretchesOf(series: readonly Statement[]): Stretch[] {
  const stretches: Statement[] = [];
  for (const statement of series) {
    const last = stretches.at(-1);
    const { lastDay, closing, statesItsDays } = statement;
    if (!last || (statement.firstDay > last.lastDay + 1 && !followsOn(last, statement)))
      stretches.push({ ...statement });
    else if (lastDay >= last.lastDay) Object.assign(last, { lastDay, closing, statesItsDays });
  }
  return stretches;
}

/** A payout that should reach the bank. */
interface Awaited {
  currency: string;
  amount: bigint;
  dueOn: DayNumber;
  expectedBy: DayNumber;
}

/** Which days the statements cover. A payout can be called missing only if they cover all of its days. */
export class Coverage {
  readonly #stretches: Map<string, Stretch[]>;
  readonly #gaps: readonly Gap[];

  constructor(statements: readonly Statement[], gaps: readonly Gap[]) {
    const stretches = [...groupedBy(statements, ({ series }) => [series]).values()].flatMap(stretchesOf);
    this.#stretches = groupedBy(stretches, ({ currency }) => [currency]);
    this.#gaps = gaps;
  }

  /** `accounts` are those into which its processor is known to pay. Another account's statement says nothing about it. */
  covers({ currency, amount, dueOn, expectedBy }: Awaited, accounts?: ReadonlySet<string | null>): boolean {
    const stretches = (this.#stretches.get(currency) ?? []).filter(
      ({ account }) => !accounts || account === null || accounts.has(account) || accounts.has(null),
    );
    for (let day = dueOn; day <= expectedBy; day++) {
      const isListed = stretches.some(({ firstDay, lastDay }) => firstDay <= day && day <= lastDay);
      if (!isListed && (day === expectedBy || isBusinessDay(calendarOf(currency), day))) return false;
    }
    // A gap of just its amount is most likely its own line, and is a break already.
    return !this.#gaps.some(
      (gap) => gap.currency === currency && gap.amount === amount && gap.from <= expectedBy && dueOn <= gap.to,
    );
  }

  /** The last day that is covered in each currency. */
  lastDays(): Map<string, DayNumber> {
    const lastOf = (stretches: Stretch[]): DayNumber => stretches.reduce((day, each) => Math.max(day, each.lastDay), 0);
    return new Map([...this.#stretches].map(([currency, stretches]) => [currency, lastOf(stretches)]));
  }
}
