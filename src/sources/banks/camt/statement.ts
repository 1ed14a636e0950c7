import type { Collector } from '../collector.js';
import type { Balance, Day, Statement } from '../model.js';
import { currencyCode, dayAfter, leadingDay, minorUnits } from '../values.js';
import { all, at, type Element, textAt } from './element.js';
import { type Account, dayAt, signOf } from './entry.js';

export function accountOf(statement: Element): Account {
  const id = at(statement, 'Acct', 'Id');
  return {
    id: textAt(id, 'IBAN') ?? textAt(id, 'Othr', 'Id') ?? textAt(id, 'BBAN') ?? textAt(id, 'PrtryAcct', 'Id') ?? null,
    currency: currencyCode(textAt(statement, 'Acct', 'Ccy') ?? at(statement, 'Bal', 'Amt')?.currency),
    reportedOn: leadingDay(textAt(statement, 'CreDtTm')),
  };
}

const typeOf = (balance: Element): string | undefined =>
  textAt(balance, 'Tp', 'CdOrPrtry', 'Cd') ??
  textAt(balance, 'Tp', 'CdOrPrtry', 'Prtry') ??
  textAt(balance, 'Tp', 'Cd');

/** The booked balances at both ends. The pages of a long statement have interim balances where they meet. */
function endsOf(balances: Element[]): Record<'opening' | 'closing', Element | undefined> {
  const ofType = (type: string): Element[] => balances.filter((balance) => typeOf(balance) === type);
  const interim = ofType('ITBD');
  const closing = ofType('CLBD').at(-1) ?? interim.pop();
  return { opening: ofType('OPBD')[0] ?? ofType('PRCD')[0] ?? interim[0], closing };
}

/** Ends a `Stmt`, `Rpt` or `Ntfctn`, whose entries have been taken out. */
export function endStatement(collector: Collector, statement: Element, kind: Statement['kind'], line: number): void {
  const { id, currency } = accountOf(statement);
  const inItsCurrency = (balance: Element): boolean => (at(balance, 'Amt')?.currency ?? currency) === currency;
  const ends = endsOf(all(statement, 'Bal').filter(inItsCurrency));
  const read = (balance: Element | undefined): Balance | null => {
    if (!balance || !currency) return null;
    const [size, sign] = [minorUnits(textAt(balance, 'Amt') ?? '', currency), signOf(balance)];
    if (size === undefined || sign === undefined) return collector.unreadable(line, 'a balance of this statement');
    return { amountMinor: size < 0n ? size : sign * size, day: dayAt(balance, 'Dt') ?? null };
  };
  const [opening, closing] = [read(ends.opening), read(ends.closing)];
  const isOfTheDayBefore = ends.opening !== undefined && typeOf(ends.opening) === 'PRCD';
  const openedOn = opening?.day && isOfTheDayBefore ? dayAfter(opening.day) : opening?.day;
  collector.endStatement({
    fileLine: line,
    kind,
    account: id,
    currency: currency ?? null,
    number: textAt(statement, 'ElctrncSeqNb') ?? textAt(statement, 'LglSeqNb') ?? textAt(statement, 'Id') ?? null,
    opening,
    closing,
    from: leadingDay(textAt(statement, 'FrToDt', 'FrDtTm')) ?? openedOn,
    to: lastDay(textAt(statement, 'FrToDt', 'ToDtTm'), closing),
  });
}

/** Some banks end a period at the midnight that begins the next day, which their closing balance shows. */
function lastDay(end: string | undefined, closing: Balance | null): Day | null | undefined {
  const day = leadingDay(end);
  const isNextMidnight = closing?.day && end?.includes('T00:00:00') && day === dayAfter(closing.day);
  return isNextMidnight ? closing.day : (day ?? closing?.day);
}
