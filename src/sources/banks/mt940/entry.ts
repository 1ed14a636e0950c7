import type { Collector } from '../collector.js';
import { describe, unlessPlaceholder } from '../description.js';
import type { Day } from '../model.js';
import { dayOf, minorUnits, shortDay } from '../values.js';
import type { Field } from './fields.js';
import { readNarrative } from './narrative.js';

/** A `:61:` field with the texts that follow it. */
export interface Entry {
  field: Field;
  narrative: string[];
  /** The lines of `:NS:` fields, each of which starts with a number of two digits. */
  notes: string[];
  length: number;
}

/**
 * The value date, the booking date without its year, the mark, a letter of the currency, the amount, a type of four
 * characters, and the references. The amount must end at the type, or a stray space would cut it short.
 */
const ENTRY = /^\s*(\d{6})(\d{4}| {4})?([RE]?[CD])[A-Z]?\s?(-?\d[\d,.]*)(?: ?[A-Z].{0,3}|\s*$)(.*)$/;

/** The booking date is in the year that puts it nearest to the value date. */
function bookingDay(monthAndDay: string, valueOn: Day): Day | undefined {
  const month = Number(monthAndDay.slice(0, 2));
  const monthsApart = month - Number(valueOn.slice(5, 7));
  const yearsApart = Math.abs(monthsApart) > 6 ? -Math.sign(monthsApart) : 0;
  return dayOf(Number(valueOn.slice(0, 4)) + yearsApart, month, Number(monthAndDay.slice(2)));
}

export function addEntry(
  collector: Collector,
  { field, narrative, notes }: Entry,
  statement: { account: string | null; currency: string | undefined },
): void {
  const line = field.fileLine;
  const [first = '', ...more] = field.lines;
  // Some banks break the line before the amount.
  const parts = ENTRY.exec(first) ?? ENTRY.exec(first + (more.shift() ?? ''));
  const [, valueDate = '', bookingDate = '', mark = '', amount = '', references = ''] =
    parts ?? collector.unreadable(line, 'the date, mark or amount of this :61: line');
  if (mark.startsWith('E')) {
    collector.notice('left out an entry that is only expected', line);
    return;
  }
  const currency = statement.currency ?? collector.assumedCurrency(line);
  const size = minorUnits(amount, currency) ?? collector.unreadable(line, 'the amount of this :61: line');
  const valueOn = shortDay(valueDate) ?? collector.unreadable(line, 'the value date of this :61: line');
  const bookedOn = /[1-9]/.test(bookingDate) ? bookingDay(bookingDate, valueOn) : valueOn;

  const [ownersReference, banksReference] = references.split('//');
  const said = readNarrative(narrative);
  const texts = [...said.texts, ...more, ...notes.map((note) => note.slice(2))];
  const description = describe(texts, said.counterparty, [...said.references, ownersReference]);
  collector.addLine({
    statement: collector.position,
    fileLine: line,
    account: statement.account,
    id: unlessPlaceholder(banksReference),
    bookedOn: bookedOn ?? collector.unreadable(line, 'the booking date of this :61: line'),
    valueOn,
    currency,
    // `RC` reverses a credit, so it is money out.
    amountMinor: mark === 'C' || mark === 'RD' ? size : -size,
    isReversal: mark.startsWith('R') || size < 0n,
    batch: [],
    ...description,
  });
}
