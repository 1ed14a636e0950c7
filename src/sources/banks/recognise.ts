// Whether a file that was given without a role is a bank statement. Taking another file for one would lose its orders or
// payments, so a table must show a sign of a bank, and nothing that only a shop or a processor writes.
import { basename } from 'node:path';
import { InputError } from '../../core/errors.js';
import type { Table } from '../../files/read/model.js';
import { readTable } from '../../files/read/table.js';
import { type BankRequest, statementFileOf } from './read.js';
import { findColumns } from './table/columns.js';
import { BANKS_OWN, HEADINGS, headingKey } from './table/headings.js';
import { accountInPreamble } from './table/holder.js';
import { bankTableRequest, sampleLines } from './table/read.js';
import { headed, type SampledColumn } from './table/sample.js';

/** Words in a heading of a shop's, a processor's or a bookkeeper's table. */
const OF_A_TRADE = new RegExp(
  `^(${[
    'orders?|order(id|no|number|ref)|bestell.*|commande|ordine|pedido|sku|qty|quantity|menge|shipping|versand.*',
    'customer|customerid|kunde|kundennummer|klant|client|cliente|buyer|e?mail|invoice|rechnung.*|factuur.*|facture',
    'gross|net|brutto|netto|brut|bruto|lordo|payouts?|settlement|settled|captured?|refund(ed|s)?|chargeback',
    'commission|gateway|terminal|journal.*|ledger|discount|subtotal|tracking',
  ].join('|')})$`,
);

/** A bank's own headings that have one of those words. */
const EXCEPTIONS =
  /^(customerreference|clientcode|ledgerbalance|standingorder|ordering|referenceclient|rechnungsreferenz)/;

const wordsOf = (heading: string): string[] =>
  heading
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .split(/[^\p{L}\p{M}]+/u)
    .map(headingKey);

const isOfATrade = ({ column, key }: SampledColumn): boolean =>
  !EXCEPTIONS.test(key) && wordsOf(column.name).some((word) => OF_A_TRADE.test(word));

export const showsATrade = (sample: readonly SampledColumn[]): boolean => sample.some(isOfATrade);

const PLAIN_HEADINGS = [HEADINGS.date, HEADINGS.reference, HEADINGS.payer, HEADINGS.amount, HEADINGS.currency].flat();

/** Many banks give only dates, texts and amounts. A list of sales or of refunds may too, but its money goes one way. */
function isPlainStatement({ file }: Table, sample: readonly SampledColumn[]): boolean {
  const [amount] = headed(sample, HEADINGS.amount);
  const hasTexts = headed(sample, HEADINGS.reference).length > 0;
  if (!amount || !hasTexts || headed(sample, PLAIN_HEADINGS).length < sample.length) return false;
  const sizes = amount.sizes.map((size) => size ?? 0n);
  const goesBothWays = sizes.some((size) => size > 0n) && sizes.some((size) => size < 0n);
  return goesBothWays || wordsOf(basename(file.name)).includes('bank');
}

async function isStatementTable(table: Table): Promise<boolean> {
  if (table.columns.length === 0) return false;
  const sample = await sampleLines(table);
  if (showsATrade(sample)) return false;
  const { balance, amount, debit } = findColumns(table, sample, undefined);
  if (headed(sample, BANKS_OWN).length > 0 || accountInPreamble(table) !== undefined) return true;
  if (isPlainStatement(table, sample)) return true;
  // A processor keeps a balance too, but states its fees.
  const hasFees = sample.some(({ column }) =>
    wordsOf(column.name).some((word) => /^(fees?|gebuhr(en)?|frais)$/.test(word)),
  );
  return !hasFees && (balance !== undefined || (amount !== undefined && debit !== undefined));
}

export async function isStatementFile(request: BankRequest): Promise<boolean> {
  try {
    if (await statementFileOf(request)) return true;
    return await readTable(bankTableRequest(request), isStatementTable);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Reads a file as what `asOther` knows. If that refuses it and it is a bank statement, `asStatement` reads it. */
export async function orAsStatement<Result>(
  request: BankRequest,
  asOther: () => Promise<Result>,
  asStatement: () => Promise<Result>,
): Promise<Result> {
  try {
    return await asOther();
  } catch (error) {
    if (error instanceof InputError && (await isStatementFile(request))) return asStatement();
    throw error;
  }
}
