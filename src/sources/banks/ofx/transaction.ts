import type { Collector } from '../collector.js';
import { describe, unlessPlaceholder } from '../description.js';
import type { BankLine } from '../model.js';
import { currencyCode, leadingDay, minorUnits } from '../values.js';

/** The first value of each tag in a statement or a transaction. */
export interface Values {
  line: number;
  values: Map<string, string>;
}

/** A name is cut at this width, and some banks go on with it in the memo. */
const NAME_WIDTH = 32;

/** The standard has no thousands separators, but banks write them. They are plain only beside a decimal separator. */
export function ofxAmount(text: string | undefined, currency: string): bigint | undefined {
  const compact = (text ?? '').replace(/[\s']/g, '');
  const [, sign, grouped, fraction] =
    /^([+-]?)(\d{1,3}(?:,\d{3})+)(\.\d*)$/.exec(compact) ?? /^([+-]?)(\d{1,3}(?:\.\d{3})+)(,\d*)$/.exec(compact) ?? [];
  return minorUnits(grouped ? `${sign}${grouped.replace(/\D/g, '')}${fraction}` : compact, currency);
}

export function readTransaction(collector: Collector, { line, values }: Values, statement: Values): BankLine {
  const id = unlessPlaceholder(values.get('FITID'));
  const corrected = unlessPlaceholder(values.get('CORRECTFITID'));
  if (values.get('CORRECTACTION') === 'DELETE' || (corrected !== null && corrected !== id)) {
    const remedy = 'Download the whole period again, which gives the lines as they now stand.';
    throw collector.refusal(line, 'this transaction corrects one in an earlier download', remedy);
  }
  // `CURRENCY` names the amount's own currency. `ORIGCURRENCY` names the one from which it was converted.
  const own = values.has('CURRENCY') && !values.has('ORIGCURRENCY') ? currencyCode(values.get('CURSYM')) : undefined;
  const currency = own ?? currencyCode(statement.values.get('CURDEF')) ?? collector.assumedCurrency(line);
  const name = values.get('EXTDNAME') ?? values.get('NAME') ?? '';
  const memo = values.get('MEMO') ?? '';
  // A name of the full width may as well be whole, so running on is only the second reading.
  const mayRunOn = name.length === NAME_WIDTH && !memo.includes(name);
  const text = { text: `${name} ${memo}`, otherText: mayRunOn ? name + memo : `${name} ${memo}` };
  const description = describe([text], name, [values.get('REFNUM'), values.get('CHECKNUM')]);
  return {
    statement: collector.position,
    fileLine: line,
    account: statement.values.get('ACCTID') ?? null,
    id,
    bookedOn: leadingDay(values.get('DTPOSTED')) ?? collector.unreadable(line, "the transaction's DTPOSTED"),
    valueOn: leadingDay(values.get('DTAVAIL')) ?? null,
    currency,
    amountMinor: ofxAmount(values.get('TRNAMT'), currency) ?? collector.unreadable(line, "the transaction's TRNAMT"),
    isReversal: false,
    batch: [],
    ...description,
  };
}
