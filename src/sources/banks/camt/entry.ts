import type { Collector } from '../collector.js';
import { describe, joinPieces, tidy, unlessPlaceholder } from '../description.js';
import type { BatchedPayment, Day, Description } from '../model.js';
import { currencyCode, leadingDay, minorUnits } from '../values.js';
import { all, at, type Element, textAt } from './element.js';

/** The widths at which banks break a remittance text: the standard's own, and those of older formats. */
const FULL_WIDTHS = [140, 35, 27];

const REFERENCES = ['EndToEndId', 'InstrId', 'PmtInfId', 'TxId', 'MndtId', 'ChqNb'];

/** What a statement says for all its entries. */
export interface Account {
  id: string | null;
  currency: string | undefined;
  /** The day on which the report was made. */
  reportedOn: Day | undefined;
}

/** One `TxDtls`. */
export interface Payment extends BatchedPayment {
  id: string | null;
  isReturn: boolean;
}

export const dayAt = (element: Element | undefined, name: string): Day | undefined =>
  leadingDay(textAt(element, name, 'Dt') ?? textAt(element, name, 'DtTm') ?? textAt(element, name));

const isMarkedReversal = (entry: Element): boolean => /^(true|1)$/i.test(textAt(entry, 'RvslInd') ?? '');

/** The mark gives the direction of a reversal too, so nothing is turned around for one. */
export function signOf(element: Element): bigint | undefined {
  const mark = textAt(element, 'CdtDbtInd');
  if (mark === 'CRDT') return 1n;
  return mark === 'DBIT' ? -1n : undefined;
}

/** Reads a `TxDtls`. Its entry's amount and marks stand before it. */
export function readPayment(details: Element, entry: Element): Payment {
  const sign = signOf(details) ?? signOf(entry) ?? 1n;
  const isReturn = at(details, 'RtrInf') !== undefined;
  // A payment that comes back should name its parties in their first roles, but some banks swap them.
  const comesBack = isReturn || isMarkedReversal(entry);
  const wasIncoming = comesBack ? sign < 0n : sign > 0n;
  const role = wasIncoming ? 'Dbtr' : 'Cdtr';
  const otherRole = wasIncoming ? 'Cdtr' : 'Dbtr';
  const nameOf = (party: string): string | undefined =>
    textAt(details, 'RltdPties', party, 'Nm') ?? textAt(details, 'RltdPties', party, 'Pty', 'Nm');

  const remittance = at(details, 'RmtInf');
  const structured = all(remittance, 'Strd');
  const pieces = all(remittance, 'Ustrd').map(({ text }) => ({ text, runsOn: FULL_WIDTHS.includes(text.length) }));
  const texts = [
    joinPieces(pieces),
    ...structured.flatMap((part) => all(part, 'AddtlRmtInf').map(({ text }) => text)),
    textAt(details, 'AddtlTxInf'),
    textAt(details, 'RtrInf', 'AddtlInf'),
    nameOf(`Ultmt${role}`),
  ];
  const references = [
    ...structured.map((part) => textAt(part, 'CdtrRefInf', 'Ref') ?? textAt(part, 'CdtrRefInf', 'CdtrRef')),
    ...structured.flatMap((part) => all(part, 'RfrdDocInf').map((document) => textAt(document, 'Nb'))),
    ...REFERENCES.map((name) => textAt(details, 'Refs', name)),
    ...all(at(details, 'Refs'), 'Prtry').map((own) => textAt(own, 'Ref')),
  ];
  const name = nameOf(role) ?? (comesBack ? nameOf(otherRole) : undefined);
  const { text, otherText, counterparty, references: found } = describe(texts, name, references);
  const size = sizeInEntryCurrency(details, entry);
  return {
    text,
    otherText,
    counterparty,
    references: found,
    amountMinor: size === undefined ? null : sign * size,
    id: unlessPlaceholder(textAt(details, 'Refs', 'AcctSvcrRef')),
    isReturn,
  };
}

function sizeInEntryCurrency(details: Element, entry: Element): bigint | undefined {
  const currency = at(entry, 'Amt')?.currency;
  const others = ['TxAmt', 'CntrValAmt', 'InstdAmt'].map((name) => at(details, 'AmtDtls', name, 'Amt'));
  const amount = [at(details, 'Amt'), ...others].find((candidate) => candidate && candidate.currency === currency);
  return amount && currency ? minorUnits(amount.text.trim(), currency) : undefined;
}

function describeEntry(entry: Element, payments: readonly Payment[]): Description {
  const own = textAt(entry, 'AddtlNtryInf');
  const batches = all(entry, 'NtryDtls').flatMap((part) => unlessPlaceholder(textAt(part, 'Btch', 'PmtInfId')) ?? []);
  const [first] = payments;
  const hasOneParty = payments.every(({ counterparty }) => counterparty === first?.counterparty);
  return {
    text: tidy([...payments.map(({ text }) => text), own, ...batches].join(' ')),
    otherText: payments.flatMap(({ otherText }) => otherText ?? []).join(' ') || null,
    counterparty: (hasOneParty && first?.counterparty) || null,
    references: [...new Set([...payments.flatMap(({ references }) => references), ...batches])],
  };
}

/** Adds an `Ntry` as one line, however many payments it books. */
export function addEntry(
  collector: Collector,
  account: Account,
  { entry, payments, line }: { entry: Element; payments: Payment[]; line: number },
): void {
  const status = textAt(entry, 'Sts', 'Cd') ?? textAt(entry, 'Sts', 'Prtry') ?? textAt(entry, 'Sts') ?? 'BOOK';
  if (!/^BOOK/i.test(status)) {
    collector.notice('left out an entry that is not booked', line);
    return;
  }
  const currency = currencyCode(at(entry, 'Amt')?.currency) ?? account.currency ?? collector.assumedCurrency(line);
  const size = minorUnits(textAt(entry, 'Amt') ?? '', currency) ?? collector.unreadable(line, "the entry's amount");
  const sign = signOf(entry) ?? collector.unreadable(line, "the entry's mark for credit or debit");
  // Some banks repeat a debit's mark as a sign. On a credit the two would contradict each other.
  if (size < 0n && sign > 0n) throw collector.refusal(line, 'this entry is marked as a credit, but is negative');
  const valueOn = dayAt(entry, 'ValDt');
  const bookedOn = at(entry, 'BookgDt') ? dayAt(entry, 'BookgDt') : (valueOn ?? account.reportedOn);
  const isBatch = payments.length > 1;
  const { text, otherText, counterparty, references } = describeEntry(entry, payments);
  collector.addLine({
    statement: collector.position,
    fileLine: line,
    account: account.id,
    // `NtryRef` is no id: Swiss banks put the account's number there, and others count from 1 in each statement.
    id: unlessPlaceholder(textAt(entry, 'AcctSvcrRef')) ?? (isBatch ? null : (payments[0]?.id ?? null)),
    bookedOn: bookedOn ?? collector.unreadable(line, "the entry's booking date"),
    valueOn: valueOn ?? null,
    currency,
    amountMinor: size < 0n ? size : sign * size,
    isReversal: isMarkedReversal(entry) || (payments.length > 0 && payments.every(({ isReturn }) => isReturn)),
    text,
    otherText,
    counterparty,
    references,
    batch: isBatch ? payments.map(({ id: _id, isReturn: _isReturn, ...payment }) => payment) : [],
  });
}
